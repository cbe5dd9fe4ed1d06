"""A kernel's arguments, in the form that src/python/launch.ts reads."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._errors import InputError
from ._memory import Array, Region, array_of, is_instance, memory_at, regions_of


@dataclass(frozen=True)
class Lds:
    """This many bytes of LDS, for an argument that points to local memory."""

    size: int


@dataclass(frozen=True)
class Value:
    """The bytes of an array as a value. Only a kernel with no metadata needs this, and `alignment`.

    The alignment is that of the array's elements unless it is given.
    """

    data: object
    alignment: int | None = None


def _value(data: object, alignment: int | None, label: str) -> dict[str, Any]:
    array = array_of(data, label)
    if alignment is None:
        alignment = array.alignment
    if alignment not in (1, 2, 4, 8) or array.size % alignment:
        raise InputError(f"the alignment of {label} must be 1, 2, 4 or 8, and divide its size")
    contents = memory_at(array.address, array.size)
    return {"kind": "value", "hex": contents.hex(), "alignment": alignment, "type": array.type}


def _convert(argument: object, label: str) -> dict[str, Any] | Array:
    if argument is None:
        return {"kind": "null"}
    if isinstance(argument, Lds):
        return {"kind": "lds", "size": argument.size}
    if isinstance(argument, Value):
        return _value(argument.data, argument.alignment, label)
    # This comes before the plain numbers, since numpy.float64 is also a float.
    if is_instance(argument, "numpy", "generic") or is_instance(argument, "ctypes", "_SimpleCData"):
        return _value(argument, None, label)
    if isinstance(argument, int):
        return {"kind": "integer", "hex": f"{abs(argument):x}", "isNegative": argument < 0}
    if isinstance(argument, float):
        return {"kind": "float", "hex": struct.pack("<d", argument).hex()}
    return array_of(argument, label)


def encode(args: Iterable[object]) -> tuple[list[dict[str, Any]], list[Region]]:
    if isinstance(args, (Mapping, str, bytes, bytearray)) or hasattr(args, "shape"):
        raise TypeError(f"args is a list with one item for each of the kernel's arguments, not {type(args).__name__}")
    converted = [_convert(argument, f"args[{index}]") for index, argument in enumerate(args)]
    regions = regions_of([each for each in converted if isinstance(each, Array)])
    places = {
        array.label: {"region": index, "offset": array.address - region.address}
        for index, region in enumerate(regions)
        for array in region.arrays
    }
    return [
        {"kind": "array", "size": each.size, "type": each.type, **places[each.label]}
        if isinstance(each, Array)
        else each
        for each in converted
    ], regions
