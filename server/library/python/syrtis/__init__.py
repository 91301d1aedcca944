"""The timed games of Syrtis in process: Gymnasium environments, and a forward model for bots.

Importing this registers the environments, if Gymnasium is installed. docs/library.md is the manual.
"""

from importlib.util import find_spec

from ._native import GAMES, Error, Game, lib
from .batch import Batch, Snapshot
from .client import play, play_with_model
from .model import Cue, Model

__all__ = ["GAMES", "Batch", "Cue", "Error", "Game", "Model", "Snapshot", "play", "play_with_model"]
__version__: str = lib.syrtis_version().decode()

if find_spec("gymnasium"):
    from .envs import register

    register()
