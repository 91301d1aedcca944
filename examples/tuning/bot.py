"""A lander that flies by a few rules. Usage: bot.py [SETTINGS.json] HOST PORT"""

import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import syrtis

# A first guess. tune.py looks for better.
SETTINGS = {
    "cruise": 0.8,
    "descent": 0.6,
    "lean": 1.0,
    "most_lean": 0.4,
    "push": 6.0,
    "height": 0.5,
}


def act(settings: dict[str, float], seen: NDArray[np.float32]) -> NDArray[np.float32]:
    """For one observation or many. Distances are roots, so they serve as speeds to aim for."""
    pad_x, pad_y, vx, vy = seen.T[:4]
    over_ridge, pad_width = seen.T[10:12]
    wanted_vx = settings["cruise"] * pad_x * np.minimum(3 * np.abs(pad_x), 1)
    away = np.clip(2 * (np.abs(pad_x) / pad_width - 0.7), 0, 1)
    room = np.where(away > 0, over_ridge - settings["height"] * away, -pad_y)
    wanted_vy = -settings["descent"] * room - 0.03
    most = np.minimum(settings["most_lean"], 0.08 + np.maximum(over_ridge, 0))
    tilt = np.clip(settings["lean"] * (vx - wanted_vx), -most, most)
    return np.stack([tilt, settings["push"] * (wanted_vy - vy)], -1)


if __name__ == "__main__":
    chosen = json.loads(Path(sys.argv[1]).read_text()) if len(sys.argv) > 3 else SETTINGS
    syrtis.play(lambda observation: act(chosen, observation))
