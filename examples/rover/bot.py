"""A rover with no physics of its own: it tries plans on the forward model, and breeds the best."""

import numpy as np
from numpy.typing import NDArray

import syrtis

STEPS, PLANS, ROUNDS = 35, 100, 3
random = np.random.default_rng(1)
best = np.tile([2, 2], (STEPS, 1))  # a pedal and a steering for each 100 ms: full ahead


def seconds_home(model: syrtis.Model, plans: NDArray[np.int64]) -> NDArray[np.float64]:
    end = model.roll_out(plans)
    distance, speed = np.hypot(end["x"], end["y"]), np.maximum(end["speed"], 1)
    askew = np.abs(
        (np.degrees(np.arctan2(-end["y"], -end["x"])) - end["heading"] + 180) % 360 - 180
    )
    rest = (distance - 5) / (speed + np.minimum(distance / 10, 5)) + (askew / 50) ** 2 + askew / 300
    risk = np.maximum(0.3 - end["clearance"], 0) + 0.1 * np.maximum(3 - end["martian_gap"], 0)
    cost = np.choose(end["result"].astype(int) + 1, [100 - end["time_ms"] / 500, rest, 0])
    return np.asarray(end["time_ms"] / 1000 + cost + risk + 2 * end["bounces"])


def decide(model: syrtis.Model) -> NDArray[np.int64]:
    global best
    best = np.vstack([best[1:], [2, 2]])
    for _ in range(ROUNDS):
        plans, steps = np.tile(best, (PLANS, 1, 1)), np.arange(STEPS)
        for control, choices in (0, [0, 2, 2, 2]), (1, range(5)), (1, range(5)):
            start, length = (STEPS * random.random((2, PLANS - 1, 1)) ** 2).astype(int)
            changed = (steps >= start) & (steps <= start + length)
            np.copyto(plans[1:, :, control], random.choice(choices, (PLANS - 1, 1)), where=changed)
        best = plans[seconds_home(model, plans).argmin()]
    return np.asarray(best[0])


syrtis.play_with_model(decide)
