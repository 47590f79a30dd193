import pytest
import torch
import torch.nn.functional as F

import vkfuse as vf


@pytest.mark.parametrize(
    "dtype", [torch.bool, torch.uint8, torch.int64, torch.float16, torch.bfloat16, torch.float32]
)
def test_dlpack_goes_both_ways(dtype):
    x = torch.arange(24).reshape(2, 3, 4).to(dtype).permute(2, 0, 1)[1::2]
    back = torch.from_dlpack(vf.from_dlpack(x))
    assert back.dtype == dtype
    assert torch.equal(back, x)


@pytest.mark.parametrize(
    ("ours", "theirs", "shapes", "options"),
    [
        (
            vf.nn.conv1d,
            F.conv1d,
            [(2, 4, 19), (6, 2, 3), (6,)],
            {"stride": 2, "padding": 3, "dilation": 2, "groups": 2},
        ),
        (vf.nn.conv2d, F.conv2d, [(2, 3, 9, 11), (5, 3, 3, 2)], {"stride": (2, 1), "padding": (0, 2)}),
        (
            vf.nn.conv_transpose1d,
            F.conv_transpose1d,
            [(2, 4, 7), (4, 3, 4)],
            {"stride": 3, "padding": 2, "groups": 2},
        ),
        (
            vf.nn.conv_transpose2d,
            F.conv_transpose2d,
            [(1, 3, 4, 5), (3, 2, 3, 3), (2,)],
            {"stride": 2, "output_padding": 1, "dilation": 2},
        ),
        (
            lambda x: vf.nn.max_pool2d(x, 3, stride=2, padding=1, dilation=2),
            lambda x: F.max_pool2d(x, 3, 2, 1, 2),
            [(2, 3, 9, 8)],
            {},
        ),
        (
            lambda x: vf.nn.avg_pool2d(x, (2, 3), padding=1),
            lambda x: F.avg_pool2d(x, (2, 3), padding=1),
            [(2, 3, 9, 8)],
            {},
        ),
        (vf.nn.resize, F.interpolate, [(1, 2, 5, 7)], {"size": (11, 3)}),
        (vf.nn.resize, F.interpolate, [(1, 2, 5, 7)], {"size": (11, 3), "mode": "bilinear"}),
        (
            vf.nn.resize,
            F.interpolate,
            [(1, 2, 5, 7)],
            {"size": (4, 13), "mode": "bilinear", "align_corners": True},
        ),
        (
            lambda *x: vf.nn.attention(*x, causal=True),
            lambda *x: F.scaled_dot_product_attention(*x, is_causal=True, enable_gqa=True),
            [(2, 4, 9, 8), (2, 2, 9, 8), (2, 2, 9, 8)],
            {},
        ),
    ],
)
def test_layers(ours, theirs, shapes, options):
    torch.manual_seed(0)
    inputs = [torch.randn(shape) for shape in shapes]
    torch.testing.assert_close(
        torch.from_dlpack(ours(*map(vf.asarray, inputs), **options)), theirs(*inputs, **options)
    )
