"""Measures the cost of a call from Python: PYTHONPATH=python python3 python/bench.py [MEBIBYTES]"""

import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import wavesmith

EXAMPLES = Path(__file__).parent.parent / "examples"


def measure(job: str, calls: int, action: Callable[[], object]) -> None:
    times = []
    for _ in range(calls):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    print(f"{job}: {1000 * statistics.median(times):.2f} ms")


def main(mebibytes: int) -> None:
    source = (EXAMPLES / "vector-add-gfx942.s").read_text()
    ir = wavesmith.Source("softmax.ll", (EXAMPLES / "softmax.ll").read_text())
    measure("The first build, with Node's start", 1, lambda: wavesmith.build(source))
    measure("The next 100 builds", 100, lambda: wavesmith.build(source))
    measure("The next 1,000 builds", 1000, lambda: wavesmith.build(source))
    measure("Compile softmax.ll", 50, lambda: wavesmith.build(ir, mcpu="gfx942"))

    code = wavesmith.build(source)
    a, b, c, large = bytearray(1024), bytearray(1024), bytearray(1024), bytearray(b"\1") * (mebibytes << 20)

    def launch(*buffers: bytearray) -> Callable[[], object]:
        return lambda: wavesmith.run(code, groups=1, group_size=256, args=[*buffers, 256])

    measure("The first launch", 1, launch(a, b, c))
    measure("Launch one work-group on three small buffers", 1000, launch(a, b, c))
    measure(f"The same, where a buffer of {mebibytes} MiB is read", 3, launch(large, b, c))
    measure(f"The same, where a buffer of {mebibytes} MiB is written", 3, launch(a, b, large))

    wavesmith.shutdown()
    # Linux counts in KiB.
    print(f"Python's peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB")
    print(f"Node's peak memory: {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10} MiB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 256)
