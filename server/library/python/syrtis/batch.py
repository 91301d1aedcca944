"""Many worlds, stepped in one call. This needs NumPy alone."""

import ctypes
import os
import secrets
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._native import GAMES, STATUS, Error, Handle, Observations, Records, lib

Path = str | os.PathLike[str]


class Snapshot(Handle):
    """A world as it stood, with its map."""

    def __init__(self, world: int, seats: int) -> None:
        super().__init__()
        made = lib.syrtis_world_new(lib.syrtis_world_map(world), seats, self._error)
        self._own(made, lib.syrtis_world_free)
        self._check(lib.syrtis_world_copy(made, world, self._error))


class Batch(Handle):
    """`count` worlds of one game, for one thread at a time.

    Each call updates `observations` and `statuses`, which have a row for each world.
    With `seats=2`, a world's observations and actions have a row for each seat.
    """

    def __init__(
        self,
        game: str,
        count: int = 1,
        map: Path | None = None,
        *,
        rules: str | None = None,
        seats: int = 1,
        reuse_maps: bool = True,
    ) -> None:
        super().__init__()
        game_name, maps, rules_name = (
            _native.as_c_string(None if text is None else os.fsencode(text))
            for text in (game, map, rules)
        )
        if seats < 1:
            raise Error(f"seats must be at least 1, not {seats}")
        options = _native.BatchOptions(
            game_name,
            maps,
            rules_name,
            _native.whole(count, "the number of worlds", 31),
            _native.whole(seats, "seats", 31),
            not reuse_maps,
        )
        self._own(lib.syrtis_batch_new(ctypes.byref(options), self._error), lib.syrtis_batch_free)
        self.game = GAMES[game.lower()]
        self.count = count
        self.seats = seats
        rows = (count, seats) if seats > 1 else (count,)
        self._observations = np.zeros((*rows, self.game.observation_size), np.float32)
        self._statuses = np.zeros(count, STATUS)
        self._actions = np.zeros((*rows, len(self.game.action_choices)))
        self._outputs = (self._observations.ctypes.data, self._statuses.ctypes.data, self._error)
        self._actions_address = self._actions.ctypes.data
        self._seeded = [False] * count

    @property
    def observations(self) -> Observations:
        return self._observations

    @property
    def statuses(self) -> Records:
        """The fields are those of SyrtisStatus in syrtis.h."""
        return self._statuses

    def reset(
        self,
        seed: int | Sequence[int | None] | None = None,
        *,
        run: int | None = None,
        mask: ArrayLike | None = None,
    ) -> None:
        """World i gets `seed + i`, or its place in a list of seeds. `mask` picks the worlds."""
        chosen = np.ones(self.count, bool) if mask is None else np.asarray(mask, bool)
        if isinstance(seed, (int, np.integer)):
            seed = range(int(seed), int(seed) + self.count)
        if (seed is not None and len(seed) != self.count) or chosen.shape != (self.count,):
            raise Error(f"seeds and masks need an entry for each of the {self.count} worlds")
        if run == 0:
            raise Error("runs count from 1")
        seeds = {
            i: None if seed is None or seed[i] is None else _native.whole(seed[i], "a seed", 64)
            for i in np.flatnonzero(chosen).tolist()
        }
        number = _native.whole(run or 0, "the run", 31)
        for index, own in seeds.items():
            if own is None and not self._seeded[index]:
                own = secrets.randbits(53)
            given = None if own is None else ctypes.byref(ctypes.c_uint64(own))
            self._check(lib.syrtis_batch_reset(self._pointer, index, given, number, self._error))
            self._seeded[index] = True
            self._observe(index)

    def step(self, actions: ArrayLike, restart: bool = True) -> None:
        """A world whose episode was over restarts instead, or without `restart` waits."""
        self._actions[...] = _native.as_actions(actions, self._actions.shape)
        self._check(
            lib.syrtis_batch_step(self._pointer, self._actions_address, restart, *self._outputs)
        )

    def restart(self) -> None:
        """Restarts, at once, each world whose episode is over."""
        over = np.flatnonzero(self._statuses["terminated"] | self._statuses["truncated"])
        self._check(lib.syrtis_batch_restart(self._pointer, self._error))
        for index in over.tolist():
            self._observe(index)

    def map_name(self, index: int = 0) -> str:
        """The name by which `syrtis match` finds that world's map."""
        return os.fsdecode(lib.syrtis_map_name(lib.syrtis_world_map(self._world(index))))

    def snapshot(self, index: int = 0) -> Snapshot:
        return Snapshot(self._world(index), self.seats)

    def restore(self, snapshot: Snapshot, index: int = 0) -> None:
        self._check(lib.syrtis_world_copy(self._world(index), snapshot._pointer, self._error))
        self._observe(index)

    def save_recording(self, path: Path, actions: ArrayLike, index: int = 0) -> None:
        """Writes that world's episode, given its actions from the reset on, over `path`."""
        steps = np.asarray(actions)
        shape = (len(steps), *self._actions.shape[1:])
        checked = np.ascontiguousarray(
            _native.as_actions(steps, shape) if steps.size else [], float
        )
        name = _native.as_c_string(os.fsencode(path))
        self._check(
            lib.syrtis_world_record(
                self._world(index), checked.ctypes.data, len(checked), name, self._error
            )
        )

    def _observe(self, index: int) -> None:
        """Rewrites one world's rows, at a cost that does not grow with the batch."""
        world, row = self._world(index), int(index)
        observations, statuses, _ = self._outputs
        lib.syrtis_world_observe(world, observations + row * self._observations.strides[0])
        status = lib.syrtis_world_status(world)
        ctypes.memmove(statuses + row * STATUS.itemsize, status, STATUS.itemsize)

    def _world(self, index: int) -> int:
        world: int | None = lib.syrtis_batch_world(self._pointer, _native.whole(index, "index", 31))
        if world is None:
            raise Error(f"there is no world {index}, or it has not been reset")
        return world
