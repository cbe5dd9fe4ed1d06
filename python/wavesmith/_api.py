"""The public functions."""

from __future__ import annotations

import contextlib
import mmap
import os
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ._arguments import encode
from ._connection import Reply
from ._errors import BuildError, InputError, KernelError, WavesmithWarning
from ._inputs import File, Includes, Input, Member, StrPath, advice, load
from ._memory import write_back
from ._options import given, integers, rules, sizes, source_options, text
from ._results import CodeObjectInfo, Diagnostic, Finding, RunResult, from_json
from ._server import call, turn

_SHOWN_MESSAGES = 10


def _summary(messages: Sequence[object]) -> str:
    hidden = len(messages) - _SHOWN_MESSAGES
    return "\n".join([*map(str, messages[:_SHOWN_MESSAGES]), *([f"and {hidden} more"] if hidden > 0 else [])])


def _report(reply: Reply, files: Sequence[File]) -> None:
    """Raises the errors among the diagnostics, or else warns the public function's caller of the rest."""
    diagnostics = tuple(from_json(Diagnostic, each) for each in reply.body["diagnostics"])
    errors = [each for each in diagnostics if each.severity == "error"]
    if errors:
        raise BuildError(_summary([*filter(None, map(advice, files)), *errors]), diagnostics)
    for diagnostic in diagnostics:
        warnings.warn(str(diagnostic), WavesmithWarning, stacklevel=3)


def build(
    inputs: Input | Sequence[Input],
    *,
    mcpu: str | None = None,
    mattr: str | None = None,
    triple: str | None = None,
    code_object_version: int | None = None,
    symbols: Mapping[str, int] | None = None,
    includes: Mapping[str, Input] | None = None,
    include_dirs: StrPath | Iterable[StrPath] = (),
    limits: Mapping[str, int] | None = None,
    ignore: str | Iterable[str] = (),
    check: bool = False,
    debug: bool = False,
    allow_undefined: bool = False,
) -> bytes:
    """Builds assembly, LLVM IR, objects and archives into a loadable code object, or raises `BuildError`.

    A str is a source's text, and a path object is a file. IR as text needs a name: `Source("k.ll", text)`.
    With `check`, every rule of the checker runs too.
    """
    if isinstance(inputs, (list, tuple)):
        files = [load(each, f"<input {number}>") for number, each in enumerate(inputs, 1)]
    else:
        files = [load(inputs)]
    if not files:
        raise InputError("there are no inputs to build")
    options = source_options(mcpu, mattr, triple, code_object_version, symbols, limits)
    options |= given(ignore=rules(ignore), check=bool(check), debug=bool(debug), allow_undefined=bool(allow_undefined))
    reply = call("build", files, {"options": options}, Includes(includes, include_dirs))
    if reply.body["printed"]:
        sys.stdout.write(reply.body["printed"])
    _report(reply, files)
    return bytes(reply.blobs[0])


def check(
    code: Input,
    *,
    mcpu: str | None = None,
    mattr: str | None = None,
    triple: str | None = None,
    code_object_version: int | None = None,
    symbols: Mapping[str, int] | None = None,
    includes: Mapping[str, Input] | None = None,
    include_dirs: StrPath | Iterable[StrPath] = (),
    limits: Mapping[str, int] | None = None,
    ignore: str | Iterable[str] = (),
    strict: bool = False,
) -> list[Finding]:
    """The mistakes in a source, in what LLVM IR compiles to, or in a code object.

    It raises `BuildError` if the input cannot be checked. `strict` also reports every guard that LLVM would insert.
    """
    files = [load(code)]
    options = source_options(mcpu, mattr, triple, code_object_version, symbols, limits)
    options |= given(ignore=rules(ignore), strict=bool(strict))
    reply = call("check", files, {"options": options}, Includes(includes, include_dirs))
    _report(reply, files)
    return [from_json(Finding, each) for each in reply.body["findings"]]


def run(
    code: Input,
    *,
    groups: int | Sequence[int],
    group_size: int | Sequence[int],
    args: Iterable[object] = (),
    kernel: str | None = None,
    global_offset: int | Sequence[int] = 0,
    dynamic_lds: int = 0,
    stack_size: int | None = None,
    max_instructions: int | None = None,
    threads: int | None = None,
    check: bool = False,
    profile: bool = False,
    raise_on_error: bool = True,
    mcpu: str | None = None,
    mattr: str | None = None,
    triple: str | None = None,
    code_object_version: int | None = None,
    symbols: Mapping[str, int] | None = None,
    includes: Mapping[str, Input] | None = None,
    include_dirs: StrPath | Iterable[StrPath] = (),
    limits: Mapping[str, int] | None = None,
    ignore: str | Iterable[str] = (),
) -> RunResult:
    """Runs a kernel of a code object or a source on the CPU, and updates the arrays among `args` in place.

    A finding that is an error raises `KernelError`, and any other is a `WavesmithWarning`. With
    `raise_on_error=False` they are only returned. `check` also looks for races, missing waits and unwritten LDS.
    """
    files = [load(code)]
    arguments, regions = encode(args)
    memory = [region.memory for region in regions]
    launch = given(
        groups=sizes("groups", groups),
        group_size=sizes("group_size", group_size),
        global_offset=sizes("global_offset", global_offset),
        kernel=text("kernel", kernel),
        args=arguments,
        regions=[len(each) for each in memory],
        check=bool(check),
        profile=bool(profile),
        ignore=rules(ignore),
    )
    launch |= integers(
        dynamic_lds=dynamic_lds, stack_size=stack_size, max_instructions=max_instructions, threads=threads
    )
    options = source_options(mcpu, mattr, triple, code_object_version, symbols, limits)
    # The next thread's launch may use the same arrays, so it must wait until they are written.
    with turn():
        reply = call("run", files, {"options": options, "launch": launch}, Includes(includes, include_dirs), memory)
        write_back(regions, reply.writes)
    # A traceback keeps this frame, which must not keep a copy of each buffer.
    reply.writes.clear()
    _report(reply, files)

    result = from_json(RunResult, reply.body)
    if raise_on_error:
        errors = [finding for finding in result.findings if finding.severity == "error"]
        if errors:
            raise KernelError(_summary(errors), result)
        for finding in result.findings:
            warnings.warn(str(finding), WavesmithWarning, stacklevel=2)
    return result


def inspect(code_object: Input) -> CodeObjectInfo:
    """A code object's target and kernels, with their resources and arguments. `members` opens a container."""
    return from_json(CodeObjectInfo, call("inspect", [load(code_object)]).body)


def disassemble(code_object: Input, *, kernel: str | None = None) -> str:
    """A source that `build` turns back into the code object, or into one kernel with what it needs."""
    files = [load(code_object)]
    reply = call("disassemble", files, given(kernel=text("kernel", kernel)))
    _report(reply, files)
    return reply.blobs[0].decode()


@contextlib.contextmanager
def _mapped(container: Input) -> Iterator[tuple[str, memoryview]]:
    """A library may have gigabytes, of which little is read."""
    if isinstance(container, os.PathLike) and os.path.getsize(container) > 0:
        with open(container, "rb") as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as mapping:
            view = memoryview(mapping)
            with view:
                yield os.fspath(container), view
    else:
        file = load(container)
        yield file.name, memoryview(file.data)


def members(container: Input, *, gpu: str | None = None, max_decompressed_size: int | None = None) -> list[Member]:
    """The device code in a library, an executable, an archive or a bundle. A damaged part gives a warning."""
    search = given(gpu=text("gpu", gpu)) | integers(max_decompressed_size=max_decompressed_size)
    with _mapped(container) as (name, memory):
        reply = call("members", request={"names": [name], "search": search | given(size=len(memory))}, regions=[memory])
    for message in reply.body["damage"]:
        warnings.warn(message, WavesmithWarning, stacklevel=2)
    found = zip(reply.body["members"], reply.blobs)
    return [from_json(Member, {**member, "contents": bytes(blob)}) for member, blob in found]


def gpus() -> list[str]:
    """The names that `mcpu` takes, oldest first."""
    return list(call("gpus").body)
