"""Where torch computes: on a GPU where it sees one, and otherwise on the CPU."""

import ctypes
import sys
from functools import cache


@cache
def best_device() -> str:
    """`"cuda"` or `"cpu"`, as `Tensor.to` takes it.

    Importing torch takes seconds, so it is asked only on a machine that has NVIDIA's driver.
    An empty `CUDA_VISIBLE_DEVICES` keeps the work on the CPU.
    """
    if "torch" not in sys.modules:
        try:
            ctypes.CDLL("libcuda.so.1")
        except OSError:
            return "cpu"
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"
