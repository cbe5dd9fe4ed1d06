"""Finds Node and the JavaScript that it runs."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from ._errors import NodeError

OLDEST_NODE = 20
_ADVICE = f"Wavesmith needs Node {OLDEST_NODE} or later on PATH, or its path in WAVESMITH_NODE"


def _find_dist() -> Path:
    """A wheel has the JavaScript inside the package, and a checkout has it at the top."""
    package = Path(__file__).resolve().parent
    for folder in package / "dist", package.parent.parent / "dist":
        if (folder / "python/version.txt").is_file():
            return folder
    raise ImportError(f"{package} lacks Wavesmith's JavaScript; in a checkout, run `npm run build`")


DIST = _find_dist()


def find_node() -> str:
    chosen = os.environ.get("WAVESMITH_NODE")
    node = shutil.which(chosen or "node")
    if node is None:
        problem = f"WAVESMITH_NODE is {chosen!r}, which is not a program" if chosen else "Node was not found"
        raise NodeError(f"{problem}. {_ADVICE}")
    try:
        answer = subprocess.run([node, "--version"], stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise NodeError(f"{node} cannot be run: {error.strerror}. {_ADVICE}") from None
    version = re.match(rb"v(\d+)\.", answer.stdout)
    if version is None:
        said = (answer.stdout + answer.stderr).decode(errors="replace").strip()[:200]
        raise NodeError(f"{node} does not work as Node: --version gave {said!r}. {_ADVICE}")
    if int(version[1]) < OLDEST_NODE:
        raise NodeError(f"{node} is Node {int(version[1])}. {_ADVICE}")
    return node
