import ctypes
import math
import pickle
import struct
from array import array

import numpy as np
import pytest
from kernels import ENDLESS, VECTOR_ADD, add, ir_kernel, put, run_once, vector_add

import wavesmith


def floats(*values):
    return np.array(values, dtype=np.float32)


def read_only(values):
    view = values.view()
    view.flags.writeable = False
    return view


def test_a_large_launch_updates_its_array():
    n = 1 << 20
    a, b = np.random.default_rng(1).random((2, n), dtype=np.float32)
    c = np.zeros_like(a)
    result = wavesmith.run(vector_add(), groups=np.int64(n // 256), group_size=(256,), args=[a, b, c, np.uint32(n)])
    np.testing.assert_array_equal(c, a + b)
    assert result == wavesmith.RunResult((), wavesmith.Statistics(instructions=14 * n // 64, waves=n // 64))


def test_any_buffer_will_do():
    out = (ctypes.c_float * 2)()
    add(struct.pack("2f", 1, 2), array("f", [10, 20]), out, 2)
    assert list(out) == [11, 22]


@pytest.mark.parametrize(
    ("types", "value", "expected"),
    [
        (["i32"], 2, struct.pack("i", 2)),
        (["i32"], -1, b"\xff" * 4),
        (["i32"], True, struct.pack("i", 1)),
        (["i64"], 2**53 + 1, struct.pack("Q", 2**53 + 1)),
        (["i64"], 2**64 - 1, b"\xff" * 8),
        (["float"], 2.0, struct.pack("f", 2)),
        (["float"], -0.0, struct.pack("f", -0.0)),
        (["float"], -math.inf, struct.pack("f", -math.inf)),
        (["float"], math.nan, struct.pack("f", math.nan)),
        (["double"], 0.1, struct.pack("d", 0.1)),
        (["float", "float*", "float"], 2, struct.pack("f", 2)),
        (["half", "half*", "half"], 1.5, struct.pack("e", 1.5)),
        (["i32", "int*", "int"], 2.0, struct.pack("i", 2)),
        (["half"], np.float16(1.5), struct.pack("e", 1.5)),
        (["double"], np.float64(3), struct.pack("d", 3)),
        (["i8"], np.bool_(True), b"\1"),
        (["i16"], ctypes.c_int16(-2), struct.pack("h", -2)),
        (["<2 x float>"], floats(1, 2), struct.pack("2f", 1, 2)),
        (["ptr addrspace(1)"], None, bytes(8)),
    ],
)
def test_a_value_arrives_exactly(types, value, expected):
    out = bytearray(b"?" * len(expected))
    run_once(put(*types), out, value)
    assert out == expected


@pytest.mark.parametrize(
    ("types", "value", "message"),
    [
        (["i32"], 2**32, "cannot hold"),
        (["float"], 1e39, "cannot hold"),
        (["i32", "int*", "int"], 2.5, "cannot hold"),
        (["i32", "int*", "int"], math.nan, "cannot hold"),
        (["i32", "int*", "int"], np.float32(2), "type i32, not f32"),
        (["i32"], np.int64(2), "takes 4 bytes, not 8"),
        (["half"], 1.0, "needs a type"),
        (["ptr addrspace(1)"], 4096, "takes a buffer"),
        (["ptr addrspace(1)"], np.uint64(4096), "takes a buffer"),
        (["i32"], None, "takes a number"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(types, value, message):
    with pytest.raises(wavesmith.InputError, match=message):
        run_once(put(*types), bytearray(8), value)


@pytest.mark.parametrize(
    ("out", "error", "message"),
    [
        (np.zeros(8, np.float32)[::2], wavesmith.InputError, r"args\[0\] is not contiguous"),
        (np.zeros(8, np.float32)[::-1], wavesmith.InputError, "not contiguous"),
        (np.zeros((2, 2), np.float32, order="F"), wavesmith.InputError, "Fortran order"),
        (np.zeros(2, ">f4"), wavesmith.InputError, "big-endian"),
        (np.zeros(2, [("x", ">f4")]), wavesmith.InputError, "big-endian"),
        (np.zeros(2, object), wavesmith.InputError, "Python objects"),
        (np.zeros(2, "datetime64[s]"), wavesmith.InputError, "does not give its memory"),
        (np.zeros(2), wavesmith.InputError, "type f32, not f64"),
        (bytes(4), wavesmith.InputError, r"wrote to args\[0\], which is read-only"),
        (read_only(floats(1)), wavesmith.InputError, "read-only"),
        ([0.0], TypeError, r"args\[0\] is of type list"),
    ],
)
def test_an_unsuitable_array_is_refused(out, error, message):
    with pytest.raises(error, match=message):
        run_once(put("float", "float*", "float"), out, 1)


def test_a_wrong_launch_is_refused():
    with pytest.raises(wavesmith.InputError, match="takes 4 arguments, not 1"):
        wavesmith.run(vector_add(), groups=1, group_size=256, args=[1.5])
    with pytest.raises(TypeError, match=r"groups takes an integer, not 1\.5"):
        wavesmith.run(vector_add(), groups=1.5, group_size=256)
    with pytest.raises(TypeError, match="args is a list"):
        wavesmith.run(vector_add(), groups=1, group_size=256, args=floats(1, 2, 3, 4))
    with pytest.raises(wavesmith.BuildError) as caught:
        run_once("nonsense", mcpu="gfx942")
    assert caught.value.diagnostics[0].place.line == 1
    with pytest.raises(wavesmith.InputError, match="the limit is 3 GiB"):
        run_once(put("i32"), np.empty(2**32 + 1, np.uint8), 1)


STORE_THEN_LOAD = ir_kernel(
    "ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out",
    """store volatile float 7.0, ptr addrspace(1) %a
    %seen = load volatile float, ptr addrspace(1) %b
    store float %seen, ptr addrspace(1) %out""",
)


@pytest.mark.parametrize("view", [lambda x: x, read_only, memoryview])
def test_overlapping_views_are_one_buffer(view):
    whole = floats(1, 2, 3, 4)
    run_once(STORE_THEN_LOAD, whole[1:], view(whole[1:2]), whole[:3], mcpu="gfx942")
    assert whole.tolist() == [7, 7, 3, 4]


def test_a_write_to_the_read_only_part_of_a_buffer_changes_no_array():
    whole, out = floats(1, 2, 3, 4), floats(0)
    with pytest.raises(wavesmith.InputError, match=r"args\[0\], which is read-only"):
        run_once(STORE_THEN_LOAD, read_only(whole), whole[1:], out, mcpu="gfx942")
    assert (whole.tolist(), out.tolist()) == ([1, 2, 3, 4], [0])


def test_an_empty_array_is_a_buffer_of_no_bytes():
    whole = floats(1, 2)
    assert add(floats(), bytearray(), np.zeros((0, 3), np.float32), 0).findings == ()
    with pytest.raises(wavesmith.KernelError, match="out-of-bounds"):
        add(whole, whole, whole[1:1], 1)


def test_lds_comes_from_the_launch():
    source = ir_kernel(
        "ptr addrspace(1) %out, ptr addrspace(3) %lds",
        "%x = load i32, ptr addrspace(3) %lds\nstore i32 %x, ptr addrspace(1) %out",
    )
    with pytest.warns(wavesmith.WavesmithWarning, match="uninitialized-lds"):
        run_once(source, bytearray(4), wavesmith.Lds(4), mcpu="gfx942", check=True)
    with pytest.raises(wavesmith.InputError, match="bytes of LDS"):
        run_once(source, bytearray(4), wavesmith.Lds(1 << 20), mcpu="gfx942")


def test_a_kernel_with_no_metadata_takes_aligned_values():
    source = """
    .globl k
    .type k,@function
    .p2align 8
    k:
      s_load_dwordx2 s[2:3], s[0:1], 0
      s_load_dword s4, s[0:1], 12
      v_mov_b32 v0, 0
      s_waitcnt lgkmcnt(0)
      v_mov_b32 v1, s4
      global_store_dword v0, v1, s[2:3]
      s_endpgm
    .rodata
    .p2align 6
    .amdhsa_kernel k
      .amdhsa_user_sgpr_kernarg_segment_ptr 1
      .amdhsa_next_free_vgpr 2
      .amdhsa_next_free_sgpr 5
    .end_amdhsa_kernel"""
    code = wavesmith.build(source, mcpu="gfx900", ignore="metadata-mismatch")
    for value in np.float32(5), np.complex64(5), wavesmith.Value(floats(5, 6)), wavesmith.Value(floats(5).tobytes(), 4):
        out = floats(0)
        run_once(code, out, np.uint8(1), value)
        assert out[0] == 5
    with pytest.raises(wavesmith.InputError, match="needs a type"):
        run_once(code, out, np.uint8(1), 5.0)


def test_a_finding_raises_unless_told_not_to():
    a, c = np.ones(300, np.float32), np.zeros(256, np.float32)
    with pytest.raises(wavesmith.KernelError, match=r"vector-add-gfx942\.s:19:3: error: ") as caught:
        wavesmith.run(VECTOR_ADD, groups=2, group_size=256, args=[a, a, c, 300])
    (finding,) = pickle.loads(pickle.dumps(caught.value)).findings
    assert (finding.rule, finding.workgroup, c.sum()) == ("out-of-bounds", (1, 0, 0), 512)
    assert run_once(ENDLESS, None, max_instructions=1000, raise_on_error=False).findings[0].rule == "hang"


def test_a_source_gives_its_warnings():
    with pytest.warns(wavesmith.WavesmithWarning, match="mind the gap"):
        run_once('.warning "mind the gap"\n.kernel k()\ns_endpgm\n.end_kernel', mcpu="gfx942")


def test_profile():
    rows = add(floats(1), floats(2), floats(0), 1, profile=True).profile
    assert [(row.executions, row.active_lanes) for row in rows if "global_store" in row.instruction] == [(4, 1)]
