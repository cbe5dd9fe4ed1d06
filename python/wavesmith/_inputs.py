"""Sources, code objects and the files that they include."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Union

Contents = Union[str, bytes, bytearray, memoryview]
StrPath = Union[str, "os.PathLike[str]"]


@dataclass(frozen=True)
class Source:
    """Contents with a name for messages. Text whose name ends in `.ll` is LLVM IR."""

    name: str
    contents: Contents = field(repr=False)


@dataclass(frozen=True)
class Member(Source):
    """A part of a library, an archive or a bundle. It is an input for the other functions."""

    contents: bytes = field(repr=False)
    kind: Literal["code-object", "bitcode"]
    index: int
    target: str | None = None


Input = Union[Contents, "os.PathLike[str]", Source]


@dataclass(frozen=True)
class File:
    name: str
    data: bytes


def load(source: object, name: str = "<input>") -> File:
    if isinstance(source, Source):
        return File(os.fspath(source.name), load(source.contents).data)
    if isinstance(source, os.PathLike):
        return File(os.fsdecode(source), Path(source).read_bytes())
    if isinstance(source, str):
        return File(name, source.encode(errors="surrogateescape"))
    if isinstance(source, (bytes, bytearray, memoryview)):
        return File(name, bytes(source))
    raise TypeError(f"an input is a str, bytes, a path object or a wavesmith.Source, not {type(source).__name__}")


def advice(file: File) -> str | None:
    """Explains an input that failed because it was taken for assembly."""
    if file.name.lower().endswith((".ll", ".bc")):
        return None
    if re.search(rb"^[ \t]*(define [^\n]*@|target (triple|datalayout) *=)", file.data, re.MULTILINE):
        return f"{file.name} looks like LLVM IR, which needs a name that ends in .ll: wavesmith.Source('k.ll', text)"
    if re.fullmatch(rb"[^\n]{1,999}\.(s|S|asm|ll|bc|o|a|so|co|hsaco)", file.data):
        return f"a str is the text of a source; a file is pathlib.Path({os.fsdecode(file.data)!r})"
    return None


class Includes:
    """Looks among the given files, and then where the command would."""

    def __init__(self, files: Mapping[str, Input] | None = None, folders: StrPath | Iterable[StrPath] = ()) -> None:
        self._files = files or {}
        self._folders = [folders] if isinstance(folders, (str, os.PathLike)) else list(folders)

    def find(self, name: str, includer: str) -> File | None:
        if name in self._files:
            return load(self._files[name], name)
        paths = (Path(folder, name) for folder in ["", *self._folders, os.path.dirname(includer)])
        return next((load(path) for path in paths if os.path.isfile(path)), None)
