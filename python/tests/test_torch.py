import pytest
from kernels import add, put, run_once

import wavesmith

torch = pytest.importorskip("torch")


def test_tensors_are_updated_in_place():
    a, whole = torch.ones(2, requires_grad=True), torch.arange(4.0)
    add(a, whole.numpy()[2:], whole[2:], 2)
    assert whole.tolist() == [0, 1, 3, 4]


def test_bfloat16():
    out = torch.zeros(2, dtype=torch.bfloat16)
    run_once(put("bfloat", "__bf16*", "__bf16"), out, torch.tensor(1.5, dtype=torch.bfloat16))
    assert out.tolist() == [1.5, 0]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (torch.zeros(2, requires_grad=True), "requires grad"),
        (torch.zeros(2, device="meta"), "only a CPU tensor"),
        (torch.zeros(2, 2).T, "not contiguous"),
        (torch.zeros(2).to_sparse(), "not contiguous"),
        (torch.zeros(2, dtype=torch.complex64).conj(), "resolve_conj"),
        (torch.zeros(2, dtype=torch.bfloat16), "type f32, not bf16"),
    ],
)
def test_an_unsuitable_tensor_is_refused(out, message):
    with pytest.raises(wavesmith.InputError, match=message):
        run_once(put("float", "float*", "float"), out, 1)
