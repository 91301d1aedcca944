"""A policy that the last bit of any observation sways. Usage: touchy_bot.py GAME HOST PORT"""

import sys
import zlib

import numpy as np

import syrtis


def act(game, observation):
    # Adding 0 clears the sign of a zero.
    random = np.random.default_rng(zlib.crc32((observation + 0).tobytes()))
    choices = syrtis.GAMES[game].action_choices
    return random.integers(choices) if all(choices) else random.uniform(-1, 1, len(choices))


if __name__ == "__main__":
    syrtis.play(lambda observation: act(sys.argv[1], observation))
