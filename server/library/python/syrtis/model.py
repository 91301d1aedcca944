"""The forward model: what a bot can know from its telemetry, and what will come of a plan."""

import ctypes
import enum

import numpy as np
from numpy.typing import ArrayLike

from ._native import GAMES, THING, Error, Game, Handle, Observations, Records, as_actions, lib


class Cue(enum.IntEnum):
    """What a message calls for."""

    NOTED = 1
    PROMPTED = 2
    RUN_ENDED = 3


class Model(Handle):
    """Follows one trial of any timed game, for one thread at a time."""

    def __init__(self) -> None:
        super().__init__()
        self._own(lib.syrtis_model_new(self._error), lib.syrtis_model_free)
        self.scores: list[float] = []  # of the runs that have ended

    def feed(self, message: bytes | str) -> Cue:
        """Takes each of the server's messages in turn, with or without its ";"."""
        data = message.encode() if isinstance(message, str) else message
        cue = lib.syrtis_model_feed(self._pointer, data, len(data), self._error)
        self._check(cue)
        if cue == Cue.RUN_ENDED:
            self.scores.append(lib.syrtis_model_score(self._pointer))
        return Cue(cue)

    def reply(self, action: ArrayLike) -> bytes:
        """The commands that answer the last `T` with this action. The caller must send them."""
        row = np.ascontiguousarray(as_actions(action, (len(self.game.action_choices),)), float)
        commands: bytes | None = lib.syrtis_model_reply(self._pointer, row.ctypes.data, self._error)
        self._check(commands is not None)
        return commands or b""

    @property
    def game(self) -> Game:
        game = lib.syrtis_model_game(self._pointer)
        if not game:
            raise Error("the model has had no message yet")
        return GAMES[game.contents.name.decode()]

    @property
    def lockstep(self) -> bool:
        return bool(lib.syrtis_model_is_lockstep(self._pointer))

    @property
    def observation(self) -> Observations:
        """What the environment would give at the last `T`."""
        observation = np.empty(self.game.observation_size, np.float32)
        self._check(lib.syrtis_model_observe(self._pointer, observation.ctypes.data, self._error))
        return observation

    @property
    def constants(self) -> dict[str, float]:
        """The best estimates so far."""
        values = np.empty(len(self.game.constants))
        self._check(lib.syrtis_model_constants(self._pointer, values.ctypes.data, self._error))
        return dict(zip(self.game.constants, values.tolist(), strict=True))

    @property
    def ground(self) -> Records:
        """All that has been seen, with the fields x, y, size and kind."""
        count = ctypes.c_size_t()
        things = lib.syrtis_model_ground(self._pointer, ctypes.byref(count), self._error)
        self._check(things)
        return np.frombuffer(ctypes.string_at(things, count.value * THING.itemsize), THING)

    @property
    def state(self) -> dict[str, float]:
        """The game's columns at the moment when the next reply will act."""
        start = self.roll_out(np.empty((1, 0, len(self.game.action_choices))))
        return dict(zip(self.game.columns, start.item(0), strict=True))

    def roll_out(self, plans: ArrayLike, every_step: bool = False) -> Records:
        """Plays plans of the shape (plans, steps, action).

        Gives the game's columns, by name, for the end of each plan or for each of its steps.
        """
        game, array = self.game, np.asarray(plans)
        if array.ndim != 3:
            raise Error(f"plans must have the shape (plans, steps, action), not {array.shape}")
        count, steps, _ = array.shape
        shape = (count, steps, len(game.action_choices))
        array = np.ascontiguousarray(as_actions(array, shape), float)
        columns = [(name, float) for name in game.columns]
        rows = np.empty((count, steps) if every_step else count, columns)
        self._check(
            lib.syrtis_model_roll_out(
                self._pointer,
                array.ctypes.data,
                count,
                steps,
                bool(every_step),
                rows.ctypes.data,
                self._error,
            )
        )
        return rows
