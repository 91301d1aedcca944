import json
import shutil
import sys
from pathlib import Path

from support import TOP, Case, match, python_bot, run

import syrtis

EXAMPLES = TOP / "examples"


class ExamplesTest(Case):
    def test_the_rover_is_short_and_as_quick_as_the_champion(self):
        bot = EXAMPLES / "rover" / "bot.py"
        self.assertLessEqual(len(bot.read_text().splitlines()), 40)
        bots = ("--bot", "champion", "--bot", f"example={python_bot(bot)}")
        lines = match("--lockstep", "--run", 1, *bots, "rover:open:4")
        scores = {line["bot"]: line["score"] for line in lines}
        self.assertLess(scores["example"], 1.02 * scores["champion"])

    def test_the_trained_lander_lands_in_a_confined_tournament(self):
        entry = self.scratch / "entries" / "trained"
        shutil.copytree(EXAMPLES / "lander", entry)
        shutil.copytree(Path(syrtis.__file__).parent, entry / "syrtis")
        store = self.scratch / "store.db"
        tournament = ("syrtis", "tournament", "--lockstep", "--store", store, "--entries")
        run(
            "env",
            f"PATH={Path(sys.executable).parent}:{Path(shutil.which('syrtis')).parent}:/usr/bin:/bin",
            *tournament,
            entry.parent,
            "--seed",
            1,
            "lander:plains:1-3",
        )
        standings = run("syrtis", "standings", "--json", store)
        self.assertEqual(json.loads(standings)["successes"], 3, standings)

    def test_the_tunable_lander_takes_its_settings(self):
        bot = EXAMPLES / "tuning" / "bot.py"
        tuned = python_bot(bot, bot.with_name("tuned.json"))
        lines = match("--lockstep", f"-ba={python_bot(bot)}", f"-bb={tuned}", "lander:plains:1")
        scores = {line["bot"]: line["score"] for line in lines}
        self.assertLess(scores["b"], scores["a"])
