"""Runs the manual's pages in an empty folder. A page's blocks share their variables, and one with `file=` is saved."""

import re
import subprocess
import sys

import pytest
from kernels import ROOT


def blocks_of(page, folder):
    blocks = re.findall(r"^```(.*)\n((?s:.*?))^```$", (ROOT / page).read_text(), re.MULTILINE)
    for kind, text in blocks:
        if name := kind.partition("file=")[2]:
            (folder / name).write_text(text)
    return blocks


@pytest.mark.parametrize("page", ["docs/python.md", "docs/reference/python.md"])
def test_the_examples_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    blocks = blocks_of(page, tmp_path)
    variables = {}
    printed = []
    for kind, text in blocks:
        if kind == "python":
            exec(text, variables)
            printed.append(capsys.readouterr().out)
    assert printed == [text for kind, text in blocks if kind == "text printed"] != []


def test_the_recipe_passes(tmp_path):
    blocks_of("docs/python.md", tmp_path)
    command = [sys.executable, "-m", "pytest", "-W", "error::wavesmith.WavesmithWarning"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, "7 passed" in result.stdout) == (0, True), result.stdout + result.stderr
