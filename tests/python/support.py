"""What the Python tests share. `make test-python` puts this build's programs on the PATH."""

import json
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
NAMES = [f"syrtis/{game}-v0" for game in ("Lander", "Platformer", "Rally", "Rover")]


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert not done.returncode, done.stdout + done.stderr
    return done.stdout


def python_bot(*words):
    return shlex.join(map(str, [sys.executable, *words]))


def match(*words):
    return [json.loads(line) for line in run("syrtis", "match", "--json", *words).splitlines()]


class Case(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
