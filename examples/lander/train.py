"""Trains bot.py's network by evolution strategies, on one core. Usage: train.py [CPU_SECONDS]"""

import sys
import time
from typing import Any

import gymnasium
import numpy as np
from bot import WEIGHT_COUNT, WEIGHTS, Array, act

PAIRS = 256
STEP_LIMIT = 1500
FIRST_TRAINING_SEED = 1_000_000  # the maps below it stay unseen

envs = gymnasium.make_vec(
    "syrtis/Lander-v0", 2 * PAIRS, map="lander:plains", autoreset_mode="Disabled"
)


def fly(weights: Array, seeds: list[int]) -> tuple[Array, float]:
    """Gives each flight's return, and the share that landed."""
    observations, _ = envs.reset(seed=seeds)  # type: ignore[arg-type]
    returns = np.zeros(len(seeds), np.float32)
    for _ in range(STEP_LIMIT):
        observations, rewards, terminated, truncated, info = envs.step(act(weights, observations))
        returns += rewards
        if (terminated | truncated).all():
            break
    return returns, float(np.mean(info.get("is_success", 0)))


def train(seconds: float) -> Array:
    random = np.random.default_rng(1)
    weights = 0.1 * random.standard_normal(WEIGHT_COUNT, np.float32)
    momentum, spread = np.zeros_like(weights), np.zeros_like(weights)
    generation = 0
    while (left := 1 - time.process_time() / seconds) > 0:
        # The two of a pair try opposite changes on the same map.
        noise = random.standard_normal((PAIRS, WEIGHT_COUNT), np.float32)
        first = FIRST_TRAINING_SEED + generation * PAIRS
        tried: Any = weights + (0.015 + 0.025 * left) * np.concatenate([noise, -noise])
        returns, landed = fly(tried, 2 * list(range(first, first + PAIRS)))
        gradient = (returns[:PAIRS] - returns[PAIRS:]) @ noise / PAIRS
        generation += 1
        momentum += 0.1 * (gradient - momentum)  # Adam
        spread += max(0.01, 1 / generation) * (gradient**2 - spread)
        weights += 0.02 * left * momentum / (np.sqrt(spread) + 1e-8)
        if generation % 50 == 0:
            print(f"{time.process_time():4.0f} s: {landed:.0%} land while exploring", flush=True)
    return weights


if __name__ == "__main__":
    best = train(float(sys.argv[1]) if sys.argv[1:] else 300)
    np.savetxt(WEIGHTS, best, "%.9g")
    _, share = fly(np.tile(best, (2 * PAIRS, 1)), list(range(1, 2 * PAIRS + 1)))
    print(f"After {time.process_time():.0f} s it lands {share:.1%} of lander:plains:1-{2 * PAIRS}.")
