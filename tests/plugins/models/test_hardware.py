"""The choice of device, and torch's private operations when they are gone or have changed."""

from types import SimpleNamespace

import pytest
import torch
from harness_plugins.models.neural import products
from harness_plugins.models.neural.hardware import Hardware

import harness


def set_up(device):
    return Hardware.set_up(harness.Job(folder=None, scratch=None, device=device))


def test_apples_gpu_is_used_only_when_named(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    assert set_up("auto").device.type == "cpu"
    assert set_up("mps") == Hardware(torch.device("mps"), torch.float32)


def test_amds_gpu_is_not_chosen_unasked(monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.version, "hip", "7.0")
    assert set_up("auto").device.type == "cpu"


@pytest.mark.parametrize(
    ("operations", "dtype"),
    [
        ({"_is_mkldnn_bf16_supported": lambda: True}, torch.bfloat16),
        ({"_is_mkldnn_bf16_supported": lambda device: True}, torch.float32),
        ({}, torch.float32),
    ],
    ids=["there", "changed", "gone"],
)
def test_bfloat16_needs_an_answer_from_torch(monkeypatch, operations, dtype):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": True}, raising=False)
    monkeypatch.setattr(torch.ops, "mkldnn", SimpleNamespace(**operations))
    assert set_up("cpu").dtype == dtype


def linear(x, weight, bias, *_):
    return torch.nn.functional.linear(x, weight, bias)


def blind_to_strides(x, weight, bias, *_):
    return linear(x, weight.as_strided(weight.shape, (weight.shape[1], 1)), bias)


def operations(reorder=lambda weight, rows: weight, multiply=linear):
    return SimpleNamespace(_reorder_linear_weight=reorder, _linear_pointwise=multiply)


CHANGES = {
    "gone": SimpleNamespace(),
    "other arguments": operations(multiply=lambda x, weight: x),
    "transposed": operations(reorder=lambda weight, rows: weight.T),
    "no bias": operations(multiply=lambda x, weight, *_: linear(x, weight, None)),
    "blind to strides": operations(multiply=blind_to_strides),
}


@pytest.fixture
def tried_anew():
    products.onednn_works.cache_clear()
    yield
    products.onednn_works.cache_clear()


@pytest.mark.parametrize("change", CHANGES)
def test_products_stay_right_when_the_private_operations_change(monkeypatch, tried_anew, change):
    monkeypatch.setattr(torch.ops, "mkldnn", CHANGES[change])
    x, weight, other = torch.randn(3, 6, 6, generator=torch.Generator().manual_seed(0))
    layer = products.product_with(weight, other[0], torch.float32, len(x))
    torch.testing.assert_close(layer(x), x @ weight.T + other[0])
    torch.testing.assert_close(products.multiply(x, other), x @ other)


def test_the_quick_products_work_with_this_torch(tried_anew):
    if not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        pytest.skip("they are for x86 processors")
    assert products.onednn_works(torch.float32)
    assert products.onednn_works(set_up("cpu").dtype)
