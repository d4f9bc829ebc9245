"""Runs the tutorial's commands, and holds what it says they print."""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_the_tutorial_goes_as_written(tmp_path):
    shutil.copytree(DOCS / "tutorial", tmp_path / "docs" / "tutorial")
    environment = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
    environment.pop("PYTEST_ADDOPTS", None)  # Those are for our own suite.
    blocks = re.findall(r"```(sh|text)\n(.*?)```", (DOCS / "tutorial.md").read_text("utf-8"), re.DOTALL)
    assert len(blocks) >= 8
    folder, printed = tmp_path, ""
    for kind, block in blocks:
        if kind == "text":
            assert [line for line in block.splitlines() if line != "..." and line not in printed] == []
            continue
        printed = ""
        for command in block.splitlines():
            if command.startswith("pip "):
                continue
            done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
            assert done.returncode == command.endswith("# exits with 1"), (command, done.stdout, done.stderr)
            printed += done.stdout
            folder /= command.partition("&& cd ")[2]
