"""The kernels that the tests share."""

import functools
from pathlib import Path

import wavesmith

ROOT = Path(__file__).resolve().parents[2]
VECTOR_ADD = ROOT / "examples/vector-add-gfx942.s"
ENDLESS = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942"\n.kernel spin(out: ptr)\nagain: s_branch again\n.end_kernel'


@functools.cache
def vector_add():
    return wavesmith.build(VECTOR_ADD)


def add(a, b, c, n, **options):
    return wavesmith.run(vector_add(), groups=n // 256 + 1, group_size=256, args=[a, b, c, n], **options)


def ir_kernel(parameters, body, type_names=()):
    types = ", ".join(f'!"{name}"' for name in type_names)
    return wavesmith.Source(
        "k.ll",
        f"""target triple = "amdgcn-amd-amdhsa"
        define amdgpu_kernel void @k({parameters}) {"!kernel_arg_type !0" if types else ""} {{
          {body}
          ret void
        }}
        !0 = !{{{types}}}""",
    )


@functools.cache
def put(ir_type, *type_names):
    """It stores its second argument through its first."""
    source = ir_kernel(f"ptr addrspace(1) %out, {ir_type} %x", f"store {ir_type} %x, ptr addrspace(1) %out", type_names)
    return wavesmith.build(source, mcpu="gfx942")


def run_once(code, *args, **options):
    return wavesmith.run(code, groups=1, group_size=1, args=args, **options)
