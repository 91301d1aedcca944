import re
import sys

from support import TOP, Case, match, python_bot, run


class ManualTest(Case):
    def first_example(self, page):
        text = (TOP / "docs" / page).read_text()
        program = self.scratch / "example.py"
        program.write_text(re.search(r"^```python\n(.*?)^```", text, re.M | re.S)[1])
        return program

    def test_the_environments_example_runs_without_a_warning(self):
        self.assertEqual(run(sys.executable, "-Werror", self.first_example("library.md")), "")

    def test_the_forward_models_example_gets_home(self):
        bot = python_bot(self.first_example("forward-model.md"))
        (line,) = match("--lockstep", "--run", 1, "--bot", bot, "first-steps")
        self.assertEqual(line["runs"][0]["outcome"], "home")
