import importlib.metadata
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from kernels import ROOT, VECTOR_ADD, ir_kernel, vector_add

import wavesmith

SOURCE = VECTOR_ADD.read_text()
NO_WAIT = SOURCE.replace("s_waitcnt vmcnt(0)", "")


def command(*args):
    return subprocess.run([sys.executable, "-m", "wavesmith", *args], check=True, capture_output=True).stdout


def test_every_kind_of_input_gives_what_the_command_builds(tmp_path):
    command("build", VECTOR_ADD, "-o", tmp_path / "k.hsaco")
    command("build", "-c", VECTOR_ADD, "-o", tmp_path / "k.o")
    saved_on_windows = "\ufeff" + SOURCE.replace("\n", "\r\n")
    data = SOURCE.encode()
    for each in (
        SOURCE,
        data,
        bytearray(data),
        memoryview(data),
        VECTOR_ADD,
        [SOURCE],
        saved_on_windows,
        tmp_path / "k.o",
    ):
        assert wavesmith.build(each) == (tmp_path / "k.hsaco").read_bytes()


def test_there_is_one_version():
    version = json.loads((ROOT / "package.json").read_text())["version"]
    assert wavesmith.__version__ == version
    assert command("--version").decode() == f"wavesmith {version}\n"
    if "site-packages" in wavesmith.__file__:
        assert importlib.metadata.version("wavesmith") == version


def test_assembly_and_ir_link_together():
    info = wavesmith.inspect(wavesmith.build([VECTOR_ADD, ir_kernel("", "")], mcpu="gfx942"))
    assert sorted(kernel.name for kernel in info.kernels) == ["k", "vector_add"]


def test_an_error_has_its_place_and_survives_pickling():
    with pytest.raises(wavesmith.BuildError, match=r"é\.s:2:\d+: error: ") as caught:
        wavesmith.build(wavesmith.Source("é.s", "s_nop 0\nv_add_f32 v0, v1"), mcpu="gfx942")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.diagnostics[0].place.line) == (str(caught.value), 2)


@pytest.mark.parametrize(
    ("inputs", "options", "error", "message"),
    [
        (ir_kernel("", "").contents, {}, wavesmith.BuildError, "looks like LLVM IR"),
        ("kernel.s", {}, wavesmith.BuildError, r"pathlib\.Path\('kernel\.s'\)"),
        (Path("no-such-file.s"), {}, FileNotFoundError, "no-such-file"),
        (None, {}, TypeError, "not NoneType"),
        ([], {}, wavesmith.InputError, "no inputs"),
        ("", {"mcpu": "gfx1"}, wavesmith.InputError, "gfx1"),
        ("", {"mcpu": 942}, TypeError, "mcpu takes a str"),
        ("", {"symbols": {"N": 1.5}}, TypeError, "'N' takes an integer"),
        ("", {"ignore": "hazzard"}, wavesmith.InputError, "no rule 'hazzard'"),
        (".rept 99\ns_nop 0\n.endr", {"limits": {"expansion_size": 9}}, wavesmith.BuildError, "limit|more than"),
        (NO_WAIT, {"check": True}, wavesmith.BuildError, "missing-wait"),
    ],
)
def test_a_wrong_call_is_explained(inputs, options, error, message):
    with pytest.raises(error, match=message):
        wavesmith.build(inputs, **{"mcpu": "gfx942", **options})


def test_a_warning_names_the_caller_and_print_is_shown(capsys):
    with pytest.warns(wavesmith.WavesmithWarning, match="mind the gap") as caught:
        wavesmith.build(f'.warning "mind the gap"\n.print "héllo"\n{SOURCE}')
    assert (caught[0].filename, capsys.readouterr().out) == (__file__, "héllo\n")


@pytest.mark.parametrize("value", [2**53 + 1, 2**64 - 1, -(2**63)])
def test_a_symbol_keeps_every_digit(value):
    code = wavesmith.build('.data\n.ascii "at"\n.quad N', mcpu="gfx942", symbols={"N": value})
    assert b"at" + (value % 2**64).to_bytes(8, "little") in code


def test_a_symbol_must_fit():
    with pytest.raises(wavesmith.InputError, match="64 bits"):
        wavesmith.build(".data\n.quad N", mcpu="gfx942", symbols={"N": 2**64})


def test_includes_are_found_in_order(tmp_path, monkeypatch, capsys):
    for folder, names in ("work", "ab"), ("folder", "abc"), ("beside", "abcd"):
        (tmp_path / folder).mkdir()
        for name in names:
            (tmp_path / folder / name).write_text(f'.print "{folder}"')
    main = tmp_path / "beside/main.s"
    main.write_text("".join(f'.include "{name}"\n' for name in "abcd"))
    # The Node process already runs, in another directory.
    wavesmith.gpus()
    monkeypatch.chdir(tmp_path / "work")
    wavesmith.build(main, mcpu="gfx942", includes={"a": '.print "given"'}, include_dirs="../folder")
    assert capsys.readouterr().out.split() == ["given", "work", "folder", "beside"]
    with pytest.raises(wavesmith.BuildError, match="'c'"):
        wavesmith.build('.include "c"', mcpu="gfx942")


def test_check():
    (finding,) = wavesmith.check(NO_WAIT)
    assert (finding.rule, finding.severity, finding.source[0].line) == ("missing-wait", "error", 18)
    assert finding.cause.instruction.startswith("global_load_dword")
    assert repr(finding).startswith("<Finding missing-wait (error) at <input>:18: ")
    assert wavesmith.check(NO_WAIT, ignore=["missing-wait"]) == wavesmith.check(vector_add()) == []
    with pytest.raises(wavesmith.BuildError):
        wavesmith.check("nonsense", mcpu="gfx942")


def test_inspect_and_disassemble():
    info = wavesmith.inspect(vector_add())
    (kernel,) = info.kernels
    assert (info.target, kernel.wavefront_size, kernel.required_work_group_size) == ("gfx942", 64, (256, 1, 1))
    assert [(each.name, each.offset) for each in kernel.arguments] == [("a", 0), ("b", 8), ("c", 16), ("n", 24)]
    assert wavesmith.inspect(wavesmith.build(wavesmith.disassemble(vector_add(), kernel="vector_add"))) == info
    with pytest.raises(wavesmith.InputError, match="not an AMDGPU code object"):
        wavesmith.inspect(b"text")


def test_members_of_a_bundle():
    bundle = wavesmith.build(ir_kernel("", ""), mcpu="gfx90a,gfx1100")
    assert sorted(wavesmith.inspect(each).target for each in wavesmith.members(bundle)) == ["gfx1100", "gfx90a"]
    assert [each.target for each in wavesmith.members(bundle, gpu="gfx90a")] == ["gfx90a"]
    with pytest.warns(wavesmith.WavesmithWarning):
        wavesmith.members(bundle[:-100])


def test_members_of_a_compressed_file(tmp_path):
    code, bundle = tmp_path / "k.hsaco", tmp_path / "k.hipfb"
    code.write_bytes(vector_add())
    target = "--targets=hipv4-amdgcn-amd-amdhsa--gfx942"
    command("clang-offload-bundler", "--type=o", "--compress", target, f"--input={code}", f"--output={bundle}")
    assert [each.contents for each in wavesmith.members(bundle)] == [vector_add()]
    with pytest.raises(wavesmith.InputError):
        wavesmith.members(VECTOR_ADD)
