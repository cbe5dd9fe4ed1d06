"""Checks the types of options, and gives them the library's names."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError
from ._results import camel_case


def given(**options: object) -> dict[str, object]:
    return {camel_case(name): value for name, value in options.items() if value is not None}


def text(name: str, value: object) -> str | None:
    if value is None or isinstance(value, str):
        return value
    raise TypeError(f"{name} takes a str, not {type(value).__name__}")


def _integer(name: str, value: Any) -> int:
    try:
        return int(operator.index(value))
    except TypeError:
        raise TypeError(f"{name} takes an integer, not {value!r}") from None


def integers(**options: object) -> dict[str, object]:
    return given(**{name: _integer(name, value) for name, value in options.items() if value is not None})


def sizes(name: str, value: Any) -> list[int]:
    """One to three integers. An array with no dimensions claims to be iterable, but is one integer."""
    is_list = isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0
    return [_integer(name, each) for each in (value if is_list else [value])]


def rules(ignore: str | Iterable[str]) -> list[str | None]:
    return [text("ignore", rule) for rule in ([ignore] if isinstance(ignore, str) else ignore)]


def _symbol(name: str, value: object) -> str:
    """JSON's numbers would lose digits past 2^53."""
    number = _integer(f"the symbol '{name}'", value)
    if not -(2**63) <= number < 2**64:
        raise InputError(f"the value of the symbol '{name}' does not fit in 64 bits")
    return str(number)


def source_options(
    mcpu: str | None,
    mattr: str | None,
    triple: str | None,
    code_object_version: int | None,
    symbols: Mapping[str, int] | None,
    limits: Mapping[str, int] | None,
) -> dict[str, object]:
    return {
        **given(mcpu=text("mcpu", mcpu), mattr=text("mattr", mattr), triple=text("triple", triple)),
        **integers(code_object_version=code_object_version),
        "symbols": {name: _symbol(name, value) for name, value in (symbols or {}).items()},
        "limits": integers(**(limits or {})),
    }
