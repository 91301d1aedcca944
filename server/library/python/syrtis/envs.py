"""The Gymnasium environments."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ClosedEnvironmentError, ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._native import GAMES, OBSERVATION_BOUND, Error, Numbers, Observations, as_actions
from .batch import Batch, Path, Snapshot

Info = dict[str, Any]
Flags = NDArray[np.bool_]
# The actions before the last, and the last. Snapshots share them, however long the episode.
History = tuple["History", NDArray[Any]] | None


def register() -> None:
    for name in GAMES:
        gymnasium.register(
            f"syrtis/{name.title()}-v0",
            entry_point=f"{__name__}:Env",
            vector_entry_point=f"{__name__}:VectorEnv",
            kwargs={"game": name},
        )


def _spaces(batch: Batch) -> tuple[spaces.Space[Any], spaces.Space[Any]]:
    shape = batch.observations.shape[1:]
    choices = np.tile(batch.game.action_choices, (*shape[:-1], 1))
    return (
        spaces.Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, shape),
        spaces.MultiDiscrete(choices) if choices.all() else spaces.Box(-1, 1, choices.shape),
    )


def _check_options(options: Info | None, known: set[str]) -> Info:
    if unknown := set(options or ()) - known:
        raise Error(f"unknown reset options {sorted(unknown)}; there are {sorted(known)}")
    return options or {}


class _HasBatch:
    _batch: Batch | None = None

    def _open(self, batch: Batch, render_mode: str | None) -> None:
        if render_mode is not None:
            raise Error("nothing is rendered: save a recording, and open it with `syrtis view`")
        self._batch = batch

    @property
    def batch(self) -> Batch:
        """The worlds behind this environment."""
        if self._batch is None:
            raise ClosedEnvironmentError("the environment is closed")
        return self._batch


class Env(_HasBatch, gymnasium.Env[Observations, Any]):
    """One world. An episode is one run, and a step is one `T`."""

    def __init__(
        self,
        game: str,
        map: Path | None = None,
        rules: str | None = None,
        seats: int = 1,
        render_mode: str | None = None,
    ) -> None:
        self._open(Batch(game, 1, map, rules=rules, seats=seats), render_mode)
        self.observation_space, self.action_space = _spaces(self.batch)
        self._action_shape = self.action_space.shape or ()
        self._actions: History = None
        self._running = False

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        batch = self.batch
        super().reset(seed=seed)
        batch.reset(seed, run=_check_options(options, {"run"}).get("run"))
        self._actions, self._running = None, True
        status = batch.statuses[0]
        info = {"map": batch.map_name(), "seed": int(status["seed"]), "run": int(status["run"])}
        return batch.observations[0].copy(), info

    def step(self, action: ArrayLike) -> tuple[Observations, float, bool, bool, Info]:
        batch = self.batch
        if not self._running:
            raise ResetNeeded("no episode is running: call reset()")
        row = as_actions(action, self._action_shape)[None].copy()
        batch.step(row, False)
        self._actions = self._actions, row
        status: Any = batch.statuses.item(0)
        reward, scores, time_ms, _, _, outcome, terminated, truncated, won = status
        info: Info = {}
        if terminated or truncated:
            self._running = False
            info = {
                "score": float(scores[0]),
                "outcome": batch.game.outcomes[outcome],
                "is_success": won,
                "time_ms": time_ms,
            }
        return batch.observations[0].copy(), reward, terminated, truncated, info

    def snapshot(self) -> tuple[Snapshot, History, bool]:
        """The episode as it stands, for restore()."""
        return self.batch.snapshot(), self._actions, self._running

    def restore(self, snapshot: tuple[Snapshot, History, bool]) -> Observations:
        world, actions, running = snapshot
        self.batch.restore(world)
        self._actions, self._running = actions, running
        observation: Observations = self.batch.observations[0].copy()
        return observation

    def save_recording(self, path: Path) -> None:
        """Writes the episode so far over `path`, for `syrtis view`."""
        rows, history = [], self._actions
        while history:
            history, row = history
            rows.append(row[0])
        self.batch.save_recording(path, rows[::-1])

    def close(self) -> None:
        self._batch = None


class VectorEnv(_HasBatch, gymnasium.vector.VectorEnv[Observations, Any, NDArray[Any]]):
    """Many worlds, which one call into the library steps."""

    metadata: Info = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        map: Path | None = None,
        rules: str | None = None,
        seats: int = 1,
        reuse_maps: bool = True,
        autoreset_mode: str | AutoresetMode = AutoresetMode.NEXT_STEP,
        render_mode: str | None = None,
    ) -> None:
        batch = Batch(game, num_envs, map, rules=rules, seats=seats, reuse_maps=reuse_maps)
        self._open(batch, render_mode)
        self.num_envs = num_envs
        self._mode = AutoresetMode(autoreset_mode)
        self.metadata = {"autoreset_mode": self._mode}
        self.single_observation_space, self.single_action_space = _spaces(batch)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._outcomes = np.array(batch.game.outcomes, object)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observations, Info]:
        batch = self.batch
        super().reset(seed=seed if isinstance(seed, int) else None)
        options = _check_options(options, {"run", "reset_mask"})
        mask = np.array(options.get("reset_mask", [True] * self.num_envs), bool)
        batch.reset(seed, run=options.get("run"), mask=mask)
        names = np.array([batch.map_name(i) for i in range(self.num_envs)], object)
        statuses = batch.statuses
        info = _masked(mask, map=names, seed=statuses["seed"].copy(), run=statuses["run"].copy())
        return batch.observations.copy(), info

    def step(self, actions: ArrayLike) -> tuple[Observations, Numbers, Flags, Flags, Info]:
        batch = self.batch
        batch.step(actions, self._mode is AutoresetMode.NEXT_STEP)
        statuses = batch.statuses
        rewards = statuses["reward"].copy()
        terminated, truncated = statuses["terminated"].copy(), statuses["truncated"].copy()
        ended = terminated | truncated
        info: Info = {}
        if np.count_nonzero(ended):
            info = _masked(
                ended,
                score=statuses["scores"][:, 0].copy(),
                outcome=self._outcomes.take(statuses["outcome"]),
                is_success=statuses["success"].copy(),
                time_ms=statuses["time_ms"].copy(),
            )
            if self._mode is AutoresetMode.SAME_STEP:
                finals = np.full(self.num_envs, None, object)
                for index in np.flatnonzero(ended):
                    finals[index] = batch.observations[index].copy()
                info = _masked(ended, final_obs=finals, final_info=info)
                batch.restart()
        return batch.observations.copy(), rewards, terminated, truncated, info

    def close_extras(self, **_: Any) -> None:
        self._batch = None


def _masked(mask: Flags, **columns: Any) -> Info:
    """Beside each key of a vector's info stands `_key`, which marks the worlds that have it."""
    return columns | {"_" + key: mask.copy() for key in columns}
