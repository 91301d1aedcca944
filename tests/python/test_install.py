import os
import sys

from support import TOP, Case, run

import syrtis

USE = """
import sys
sys.modules["gymnasium"] = None
import syrtis
batch = syrtis.Batch("rover", 1, "first-steps")
batch.reset(1)
batch.step([[2, 2]])
print(syrtis.__file__, batch.statuses["time_ms"][0])
"""


class InstallTest(Case):
    def test_the_wheel_installs_and_works_elsewhere_without_gymnasium(self):
        pip = (sys.executable, "-m", "pip", "-q", "--disable-pip-version-check")
        run(*pip, "wheel", "--no-index", "--no-deps", "-w", self.scratch, TOP)
        (wheel,) = self.scratch.glob(f"syrtis-{syrtis.__version__}-py3-none-linux_*.whl")
        site = self.scratch / "site"
        run(*pip, "install", "--no-index", "--no-deps", "--target", site, wheel)
        found = run(sys.executable, "-c", USE, cwd="/", env=os.environ | {"PYTHONPATH": str(site)})
        self.assertEqual(found, f"{site}/syrtis/__init__.py 100\n")
