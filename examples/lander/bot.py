"""A trained lander policy: a small network, whose weights train.py writes."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import syrtis

Array = NDArray[np.float32]

# The rocket, the pad, and the height above the ground here and 150 m to either side.
INPUTS = [*range(12), 22, 26, 30]
HIDDEN = 16
FIRST_LAYER = (len(INPUTS) + 1) * HIDDEN
WEIGHT_COUNT = FIRST_LAYER + (HIDDEN + 1) * 2
WEIGHTS = Path(__file__).with_name("weights.txt")


def layer(weights: Array, inputs: Array) -> Array:
    matrices = weights.reshape(len(weights), inputs.shape[1] + 1, -1)
    outputs: Array = np.tanh((inputs[:, None] @ matrices[:, 1:])[:, 0] + matrices[:, 0])
    return outputs


def act(weights: Array, observations: Array) -> Array:
    """Each row of weights flies the rocket of its own row of observations."""
    return layer(weights[:, FIRST_LAYER:], layer(weights[:, :FIRST_LAYER], observations[:, INPUTS]))


if __name__ == "__main__":
    trained = np.loadtxt(WEIGHTS, np.float32)[None]
    syrtis.play(lambda observation: act(trained, observation[None])[0])
