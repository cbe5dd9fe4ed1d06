"""Assemble, compile, check and run AMD GPU kernels, with no GPU. docs/python.md is the manual."""

from ._api import build, check, disassemble, gpus, inspect, members, run
from ._arguments import Lds, Value
from ._errors import BuildError, Error, InputError, KernelError, NodeError, ServerError, WavesmithWarning
from ._inputs import Input, Member, Source
from ._node import DIST as _DIST
from ._results import (
    CodeObjectInfo,
    Diagnostic,
    Finding,
    Kernel,
    KernelArgument,
    ProfileRow,
    RunResult,
    Site,
    SourcePlace,
    Statistics,
)
from ._server import shutdown

__version__ = (_DIST / "python/version.txt").read_text("ascii")

__all__ = [
    "BuildError",
    "CodeObjectInfo",
    "Diagnostic",
    "Error",
    "Finding",
    "Input",
    "InputError",
    "Kernel",
    "KernelArgument",
    "KernelError",
    "Lds",
    "Member",
    "NodeError",
    "ProfileRow",
    "RunResult",
    "ServerError",
    "Site",
    "Source",
    "SourcePlace",
    "Statistics",
    "Value",
    "WavesmithWarning",
    "build",
    "check",
    "disassemble",
    "gpus",
    "inspect",
    "members",
    "run",
    "shutdown",
]

# A traceback then names each as its users do.
for _exception in BuildError, Error, InputError, KernelError, NodeError, ServerError, WavesmithWarning:
    _exception.__module__ = __name__
