"""What the functions return. The fields are those of the JavaScript library, with Python's names."""

from __future__ import annotations

import dataclasses
import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class SourcePlace:
    """Lines and columns count from 1. `text` is the whole line."""

    file: str
    line: int
    column: int
    text: str


@dataclass(frozen=True)
class Diagnostic:
    """A message of the assembler, the compiler or the linker. `str` gives it as the command prints it."""

    severity: Literal["error", "warning", "note"]
    message: str
    text: str = field(repr=False)
    place: SourcePlace | None = None
    notes: tuple[Diagnostic, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Site:
    """An instruction. `source` has its line, then the macro calls and includes that led there."""

    section: str
    address: int
    symbol: str | None = None
    instruction: str | None = None
    source: tuple[SourcePlace, ...] = field(default=(), repr=False)
    message: str | None = None
    workgroup: tuple[int, int, int] | None = None
    wave: int | None = None


@dataclass(frozen=True, repr=False)
class Finding:
    """A mistake in a kernel. An error is certain, and a warning is likely. `str` gives it as the command prints it."""

    rule: str
    severity: Literal["error", "warning"]
    message: str
    fix: str
    file: str
    text: str
    case: str | None = None
    section: str | None = None
    address: int | None = None
    symbol: str | None = None
    instruction: str | None = None
    source: tuple[SourcePlace, ...] = ()
    cause: Site | None = None
    # Only `check` gives these.
    other_places: int = 0
    other_sites: tuple[Site, ...] = ()
    # Only `run` gives these.
    workgroup: tuple[int, int, int] | None = None
    wave: int | None = None
    lane: int | None = None
    memory_address: str | None = None
    count: int | None = None

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        place = f"{self.source[0].file}:{self.source[0].line}" if self.source else self.symbol or self.file
        return f"<Finding {self.rule} ({self.severity}) at {place}: {self.message}>"


@dataclass(frozen=True)
class Statistics:
    instructions: int
    waves: int


@dataclass(frozen=True)
class ProfileRow:
    """The counts of one instruction. One that does not apply to it is None."""

    section: str
    address: int
    executions: int
    symbol: str | None = None
    instruction: str | None = None
    source: tuple[SourcePlace, ...] = field(default=(), repr=False)
    active_lanes: int | None = None
    bank_conflicts: int | None = None
    cache_lines: int | None = None


@dataclass(frozen=True)
class RunResult:
    findings: tuple[Finding, ...]
    statistics: Statistics
    profile: tuple[ProfileRow, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class KernelArgument:
    """`kind` is the metadata's, such as `by_value`, `global_buffer` or `hidden_none`."""

    offset: int
    size: int
    kind: str
    name: str | None = None
    type: str | None = None
    address_space: str | None = None
    qualifiers: tuple[str, ...] = ()


@dataclass(frozen=True, repr=False)
class Kernel:
    """A figure is None where the code object does not record it."""

    name: str
    demangled_name: str
    vgprs: int | None
    agprs: int | None
    sgprs: int | None
    rounded_counts: bool
    lds_bytes: int | None
    scratch_bytes: int
    dynamic_stack: bool
    vgpr_spills: int | None
    sgpr_spills: int | None
    wavefront_size: int
    max_work_group_size: int | None
    code_bytes: int | None
    occupancy: int | None
    occupancy_limit: str | None
    required_work_group_size: tuple[int, ...] | None = None
    kernarg_bytes: int | None = None
    arguments: tuple[KernelArgument, ...] = ()
    descriptor: Mapping[str, int] = field(default_factory=dict, hash=False)

    def __repr__(self) -> str:
        return (
            f"<Kernel {self.demangled_name}: {self.vgprs} VGPRs, {self.sgprs} SGPRs, {self.lds_bytes} bytes of LDS, "
            f"{self.scratch_bytes} of scratch, occupancy {self.occupancy}>"
        )


@dataclass(frozen=True)
class CodeObjectInfo:
    target: str | None
    os: str
    code_object_version: int | None
    loadable: bool
    max_occupancy: int | None
    kernels: tuple[Kernel, ...]


_NESTED: dict[str, type] = {
    "place": SourcePlace,
    "source": SourcePlace,
    "notes": Diagnostic,
    "cause": Site,
    "other_sites": Site,
    "findings": Finding,
    "statistics": Statistics,
    "profile": ProfileRow,
    "arguments": KernelArgument,
    "kernels": Kernel,
}


def camel_case(name: str) -> str:
    return re.sub("_(.)", lambda match: match[1].upper(), name)


@functools.cache
def _field_names(cls: Any) -> dict[str, str]:
    return {camel_case(each.name): each.name for each in dataclasses.fields(cls)}


def _convert(name: str, value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_convert(name, each) for each in value)
    return from_json(_NESTED[name], value) if name in _NESTED else value


def from_json(cls: Callable[..., _Result], data: Mapping[str, Any]) -> _Result:
    # A kernel's details become fields of the kernel.
    data = {**data, **data.get("details", {})}
    return cls(**{name: _convert(name, data[key]) for key, name in _field_names(cls).items() if key in data})
