"""Builds a kernel and runs it on the CPU, with nothing but Wavesmith and the standard library."""

from array import array
from pathlib import Path

import wavesmith

code = wavesmith.build(Path(__file__).with_name("saxpy-gfx1201.s"))
x, y = array("f", [1, 2, 3]), array("f", [10, 20, 30])
wavesmith.run(code, groups=1, group_size=32, args=[x, y, 2.0, len(x)])
print(wavesmith.inspect(code).kernels[0], y.tolist())
assert y.tolist() == [12, 24, 36]
