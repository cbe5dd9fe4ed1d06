"""The `wavesmith` command."""

import os
import sys

from ._errors import NodeError
from ._node import DIST, find_node


def main() -> None:
    try:
        node = find_node()
    except NodeError as error:
        sys.exit(f"wavesmith: error: {error}")
    os.execv(node, [node, str(DIST / "cli/main.cjs"), *sys.argv[1:]])


if __name__ == "__main__":
    main()
