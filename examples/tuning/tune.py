"""Tunes bot.py's settings with Optuna, in process. Usage: tune.py OUTPUT.json [TRIALS]"""

import json
import sys
from pathlib import Path

import numpy as np
import optuna  # type: ignore[import-not-found]
from bot import SETTINGS, act

import syrtis

MAPS = 128
FIRST_SEED = 1_000_000  # the maps below it stay fresh, for `syrtis compare`
batch = syrtis.Batch("lander", MAPS, "lander:plains")


def mean_log_score(settings: dict[str, float]) -> float:
    """Logarithms, so that a rocket with a large tank counts no more than another."""
    batch.reset(FIRST_SEED)
    while not (batch.statuses["terminated"] | batch.statuses["truncated"]).all():
        batch.step(act(settings, batch.observations), restart=False)
    return float(np.log(batch.statuses["scores"][:, 0]).mean())


study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1))
study.enqueue_trial(SETTINGS)
study.optimize(
    lambda trial: mean_log_score(
        {key: trial.suggest_float(key, x / 4, x * 4, log=True) for key, x in SETTINGS.items()}
    ),
    n_trials=int(sys.argv[2]) if sys.argv[2:] else 150,
)
Path(sys.argv[1]).write_text(json.dumps(study.best_params, indent=2) + "\n")
print(f"The score fell by {1 - np.exp(study.best_value - mean_log_score(SETTINGS)):.0%}.")
