"""Runs the blocks of the manual's page, which share their variables. One with `file=` is a file for pytest."""

import re
import subprocess
import sys

from kernels import ROOT

BLOCKS = re.findall(r"^```(.*)\n((?s:.*?))^```$", (ROOT / "docs/python.md").read_text(), re.MULTILINE)


def test_the_examples_print_what_is_shown(capsys):
    variables = {}
    printed = []
    for kind, text in BLOCKS:
        if kind == "python":
            exec(text, variables)
            printed.append(capsys.readouterr().out)
    assert printed == [text for kind, text in BLOCKS if kind == "text printed"] != []


def test_the_recipe_passes(tmp_path):
    ((kind, text),) = [(kind, text) for kind, text in BLOCKS if kind.startswith("python file=")]
    file = tmp_path / kind.partition("=")[2]
    file.write_text(text)
    command = [sys.executable, "-m", "pytest", "-W", "error::wavesmith.WavesmithWarning", "--rootdir", tmp_path, file]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (result.returncode, "7 passed" in result.stdout) == (0, True), result.stdout + result.stderr
