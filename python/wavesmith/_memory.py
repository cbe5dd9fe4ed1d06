"""Finds the memory of arrays and tensors, without importing the libraries that made them."""

from __future__ import annotations

import ctypes
import math
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ._errors import InputError


@dataclass(frozen=True)
class Array:
    label: str
    # This keeps the memory from being freed or resized.
    owner: object
    address: int
    size: int
    # As C would align one element.
    alignment: int
    # The emulator's name for the elements, such as `f32`, if it has one.
    type: str | None
    # Why the kernel may not change it, if it may not.
    protection: str | None

    @property
    def end(self) -> int:
        return self.address + self.size


def memory_at(address: int, size: int) -> memoryview:
    if size == 0:
        return memoryview(bytearray())
    view: memoryview = _from_memory(address, size, _WRITABLE)
    return view


class _PyBuffer(ctypes.Structure):
    """CPython's Py_buffer, whose layout is part of the stable ABI. Only its first field is read."""

    _fields_ = (("buf", ctypes.c_void_p), ("rest", ctypes.c_void_p * 15))


def _c_function(name: str, result: Any, *parameters: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, *parameters)((name, ctypes.pythonapi))


_WRITABLE = 0x200
_get_buffer = _c_function("PyObject_GetBuffer", ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int)
_release_buffer = _c_function("PyBuffer_Release", None, ctypes.c_void_p)
_from_memory = _c_function("PyMemoryView_FromMemory", ctypes.py_object, ctypes.c_void_p, ctypes.c_ssize_t, ctypes.c_int)


def _address_of(view: memoryview) -> int:
    """Only addresses show that two arrays overlap, and Python itself gives none for a read-only buffer."""
    if view.nbytes == 0:
        return 0
    buffer = _PyBuffer()
    _get_buffer(view.cast("B"), ctypes.byref(buffer), 0)
    address: int = buffer.buf
    _release_buffer(ctypes.byref(buffer))
    return address


_KINDS = {**dict.fromkeys("bhilqn", "i"), **dict.fromkeys("BHILQN", "u"), **dict.fromkeys("efd", "f")}
_NUMBER_SIZES = {**dict.fromkeys("hHe", 2), **dict.fromkeys("iIf", 4), **dict.fromkeys("lLqQnNdgP", 8)}
_NOT_CONTIGUOUS = "a kernel sees only its address, so pass a contiguous copy, or the array that it is a view of"


def _from_buffer(source: Any, label: str) -> Array:
    try:
        view = memoryview(source)
    except TypeError:
        raise TypeError(
            f"{label} is of type {type(source).__name__}; "
            "an argument is an array, a CPU tensor, a number, None, a wavesmith.Lds or a wavesmith.Value"
        ) from None
    except (ValueError, BufferError) as error:
        raise InputError(f"{label} does not give its memory ({error}); pass a view of it as integers") from None
    codes = re.sub(":[^:]*:", "", view.format)
    if "O" in codes:
        raise InputError(f"{label} holds Python objects, not numbers")
    if view.itemsize > 1 and re.search("[>!]", codes):
        raise InputError(f"{label} is big-endian, and the GPU is little-endian")
    if view.nbytes > 0 and not view.c_contiguous:
        problem = "is in Fortran order" if view.f_contiguous else "is not contiguous"
        raise InputError(f"{label} {problem}; {_NOT_CONTIGUOUS}")
    kind = _KINDS.get(codes.lstrip("@=<"))
    element = kind and f"{kind}{8 * view.itemsize}"
    protection = "is read-only" if view.readonly else None
    widest = max(_NUMBER_SIZES.get(code, 1) for code in codes or "B")
    return Array(label, view, _address_of(view), view.nbytes, math.gcd(widest, view.itemsize), element, protection)


def _from_tensor(tensor: Any, label: str) -> Array:
    if tensor.device.type != "cpu":
        raise InputError(f"{label} is on the device '{tensor.device}', and only a CPU tensor will do")
    if str(tensor.layout) != "torch.strided" or tensor.is_nested or not tensor.is_contiguous():
        raise InputError(f"{label} is not contiguous; {_NOT_CONTIGUOUS}")
    if tensor.is_conj() or tensor.is_neg():
        raise InputError(f"{label} is conjugated or negated lazily; call resolve_conj() or resolve_neg()")
    size = tensor.numel() * tensor.element_size()
    if size > 0 and tensor.data_ptr() == 0:
        raise InputError(f"{label} is a tensor with no memory of its own")
    name = re.fullmatch(r"torch\.(?:(i)nt|(u)int|(f)loat|(bf)loat)(8|16|32|64)", str(tensor.dtype))
    element = "".join(name.groups("")) if name else None
    protection = "requires grad (pass its detach() to write to it)" if tensor.requires_grad else None
    alignment = tensor.element_size() // (2 if tensor.is_complex() else 1)
    return Array(label, tensor, tensor.data_ptr(), size, alignment, element, protection)


def is_instance(value: object, module: str, name: str) -> bool:
    """If the module has not been imported, nothing is an instance of its classes."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def array_of(source: object, label: str) -> Array:
    return _from_tensor(source, label) if is_instance(source, "torch", "Tensor") else _from_buffer(source, label)


@dataclass
class Region:
    """Arrays that overlap, in the order of their addresses. They are one buffer to the kernel."""

    address: int
    end: int
    arrays: list[Array] = field(default_factory=list)

    @property
    def memory(self) -> memoryview:
        return memory_at(self.address, self.end - self.address)

    def _split(self, start: int, end: int) -> tuple[list[range], list[range]]:
        """The parts of these addresses that a writable array covers, and the rest."""
        writable, protected = [], []
        for array in self.arrays:
            if array.protection is None and array.end > start and array.address < end:
                protected.append(range(start, array.address))
                writable.append(range(max(start, array.address), min(array.end, end)))
                start = writable[-1].stop
        return writable, [part for part in [*protected, range(start, end)] if part]

    def check_write(self, offset: int, data: bytearray) -> None:
        start = self.address + offset
        writable, protected = self._split(start, start + len(data))
        for part in protected:
            for array in self.arrays:
                first, end = max(part.start, array.address), min(part.stop, array.end)
                # The emulator says which buffer was written, not where, so beside a writable array only a change tells.
                if first < end and not (writable and data.startswith(memory_at(first, end - first), first - start)):
                    raise InputError(f"the kernel wrote to {array.label}, which {array.protection}; no array changed")

    def write(self, offset: int, data: bytearray) -> None:
        start = self.address + offset
        for part in self._split(start, start + len(data))[0]:
            memory_at(part.start, len(part))[:] = memoryview(data)[part.start - start : part.stop - start]


def regions_of(arrays: Sequence[Array]) -> list[Region]:
    regions: list[Region] = []
    for array in sorted((each for each in arrays if each.size > 0), key=lambda each: each.address):
        if not regions or array.address >= regions[-1].end:
            regions.append(Region(array.address, array.end))
        regions[-1].end = max(regions[-1].end, array.end)
        regions[-1].arrays.append(array)
    # An empty array overlaps nothing, so any access through it is out of bounds.
    return regions + [Region(each.address, each.address, [each]) for each in arrays if each.size == 0]


def write_back(regions: Sequence[Region], writes: Sequence[tuple[int, int, bytearray]]) -> None:
    """No array changes unless every write is allowed."""
    for index, offset, data in writes:
        regions[index].check_write(offset, data)
    for index, offset, data in writes:
        regions[index].write(offset, data)
