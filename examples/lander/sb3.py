"""Stable-Baselines3 takes the environment as it is. Usage: sb3.py [STEPS]"""

import sys

import gymnasium
from stable_baselines3 import PPO  # type: ignore[import-not-found]
from stable_baselines3.common.env_checker import check_env  # type: ignore[import-not-found]

import syrtis  # noqa: F401  (registers the environments)

env = gymnasium.make("syrtis/Lander-v0", map="lander:plains")
check_env(env)
PPO("MlpPolicy", env, seed=1, verbose=1).learn(int(sys.argv[1]) if sys.argv[1:] else 10_000)
