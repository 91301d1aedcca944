"""syrtis.h through ctypes, which releases the interpreter's lock during each call."""

import ctypes
import operator
import weakref
from ctypes import c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Observations = NDArray[np.float32]
Numbers = NDArray[np.float64]
Records = NDArray[np.void]

OBSERVATION_BOUND = 10
STATUS = np.dtype(
    [
        ("reward", "f8"),
        ("scores", "f8", (2,)),
        ("time_ms", "i8"),
        ("seed", "u8"),
        ("run", "i4"),
        ("outcome", "i4"),
        ("terminated", "?"),
        ("truncated", "?"),
        ("success", "?"),
    ],
    align=True,
)
THING = np.dtype([("x", "f8"), ("y", "f8"), ("size", "f8"), ("kind", "S1")], align=True)


class Error(ValueError):
    """The library refused something, and says why."""


class _Names(ctypes.Structure):
    _fields_ = (("names", ctypes.POINTER(c_char_p)), ("count", c_size_t))

    def read(self) -> tuple[str, ...]:
        return tuple(name.decode() for name in self.names[: self.count])


class _Game(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("seats", c_int),
        ("observation_size", c_int),
        ("action_size", c_int),
        ("action_choices", c_int * 4),
        ("outcomes", _Names),
        ("columns", _Names),
        ("constants", _Names),
    )


class BatchOptions(ctypes.Structure):
    _fields_ = (
        ("game", c_char_p),
        ("maps", c_char_p),
        ("rules", c_char_p),
        ("count", c_size_t),
        ("seats", c_int),
        ("never_reuse_maps", c_bool),
    )


lib = ctypes.CDLL(str(Path(__file__).resolve().parent / "lib" / "libsyrtis.so"))
_P = c_void_p
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "game_at": (ctypes.POINTER(_Game), c_size_t),
    "map_name": (c_char_p, _P),
    "world_new": (_P, _P, c_int, _P),
    "world_free": (None, _P),
    "world_observe": (None, _P, _P),
    "world_status": (_P, _P),
    "world_map": (_P, _P),
    "world_copy": (c_bool, _P, _P, _P),
    "world_record": (c_bool, _P, _P, c_size_t, c_char_p, _P),
    "batch_new": (_P, _P, _P),
    "batch_free": (None, _P),
    "batch_reset": (c_bool, _P, c_size_t, _P, c_int, _P),
    "batch_step": (c_bool, _P, _P, c_bool, _P, _P, _P),
    "batch_restart": (c_bool, _P, _P),
    "batch_world": (_P, _P, c_size_t),
    "model_new": (_P, _P),
    "model_free": (None, _P),
    "model_feed": (c_int, _P, c_char_p, c_size_t, _P),
    "model_game": (ctypes.POINTER(_Game), _P),
    "model_is_lockstep": (c_bool, _P),
    "model_score": (c_double, _P),
    "model_observe": (c_bool, _P, _P, _P),
    "model_reply": (c_char_p, _P, _P, _P),
    "model_constants": (c_bool, _P, _P, _P),
    "model_ground": (_P, _P, _P, _P),
    "model_roll_out": (c_bool, _P, _P, c_size_t, c_size_t, c_bool, _P, _P),
}
for _name, (_result, *_arguments) in _SIGNATURES.items():
    _function = getattr(lib, "syrtis_" + _name)
    _function.restype, _function.argtypes = _result, _arguments


@dataclass(frozen=True)
class Game:
    """The shapes of a game's arrays."""

    name: str
    seats: int
    observation_size: int
    action_choices: tuple[int, ...]  # 0 for a number from -1 to 1
    outcomes: tuple[str, ...]
    columns: tuple[str, ...]
    constants: tuple[str, ...]


def _read_games() -> dict[str, Game]:
    games: dict[str, Game] = {}
    while pointer := lib.syrtis_game_at(len(games)):
        game = pointer.contents
        games[game.name.decode()] = Game(
            game.name.decode(),
            game.seats,
            game.observation_size,
            tuple(game.action_choices[: game.action_size]),
            game.outcomes.read(),
            game.columns.read(),
            game.constants.read(),
        )
    return games


GAMES = _read_games()


class Handle:
    """Owns one of the library's objects, and the place for its errors."""

    def __init__(self) -> None:
        self._error = ctypes.create_string_buffer(512)

    def _own(self, pointer: int | None, free: Any) -> None:
        self._check(pointer)
        self._pointer = pointer
        # Not at exit, when another thread may still be inside the library.
        weakref.finalize(self, free, pointer).atexit = False  # type: ignore[misc]

    def _check(self, result: object) -> None:
        if not result:
            message = self._error.value.decode(errors="replace")
            raise MemoryError if message == "out of memory" else Error(message)

    def __reduce__(self) -> Any:
        raise TypeError(f"a {type(self).__name__} lives in this process, and cannot be copied")


def as_actions(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    array = np.asarray(actions)
    if array.shape != shape:
        raise Error(f"actions must have the shape {shape}, not {array.shape}")
    if array.dtype.kind not in "fiub":
        raise Error(f"actions must be real numbers, not {array.dtype}")
    return array


def whole(value: Any, name: str, bits: int) -> int:
    """ctypes would silently wrap a number that does not fit."""
    number = operator.index(value)
    if not 0 <= number < 1 << bits:
        raise Error(f"{name} must be from 0 to 2**{bits} - 1, not {number}")
    return number


def as_c_string(text: bytes | None) -> bytes | None:
    if text is not None and b"\0" in text:
        raise Error(f"{text!r} holds a null character")
    return text
