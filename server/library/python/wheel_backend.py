"""Builds the wheel for pip (PEP 517) by packing what `make python` makes.

It needs no other package, so that a wheel can be built without a network.
"""

import base64
import hashlib
import os
import subprocess
import sysconfig
import tomllib
import zipfile
from pathlib import Path

PACKAGES = Path("build/python")


class UnsupportedOperation(Exception):
    """PEP 517's way of declining."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("`make dist` makes the source archive, which pip installs")


def _make(*arguments: str) -> str:
    command = ["make", "-s", "--no-print-directory", "BUILD=build", "SANITIZE=", *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def _metadata(version: str) -> str:
    project = tomllib.loads(Path("pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {needed}" for needed in project["dependencies"]),
    ]
    for extra, needs in project["optional-dependencies"].items():
        lines.append(f"Provides-Extra: {extra}")
        lines += [f'Requires-Dist: {needed}; extra == "{extra}"' for needed in needs]
    return "\n".join(lines) + "\n"


def _record_line(name: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")
    return f"{name},sha256={digest},{len(contents)}\n"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    _make(f"-j{len(os.sched_getaffinity(0))}", "python")
    version = _make("print-version")
    tag = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
    info = f"syrtis-{version}.dist-info"
    files = {
        str(path.relative_to(PACKAGES)): path.read_bytes()
        for path in sorted((PACKAGES / "syrtis").rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }
    files[f"{info}/METADATA"] = _metadata(version).encode()
    files[f"{info}/WHEEL"] = (
        f"Wheel-Version: 1.0\nGenerator: syrtis\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    )
    record = "".join(_record_line(*file) for file in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    name = f"syrtis-{version}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w", zipfile.ZIP_DEFLATED) as wheel:
        for path, contents in files.items():
            wheel.writestr(path, contents)
    return name
