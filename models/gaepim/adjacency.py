"""The first layer's message passing, in DGL. No other module imports DGL."""

import importlib
import os
import warnings
from types import ModuleType

import numpy as np
import torch
from scipy import sparse

from fieldrank.models.corpus import Floats


def _import_dgl() -> ModuleType:
    """Told no backend, DGL's import prints and writes in the user's home. It also reformats all warnings."""
    backend, format_warning = os.environ.get("DGLBACKEND"), warnings.formatwarning
    os.environ["DGLBACKEND"] = "pytorch"
    try:
        return importlib.import_module("dgl")
    finally:
        warnings.formatwarning = format_warning
        if backend is None:
            del os.environ["DGLBACKEND"]
        else:
            os.environ["DGLBACKEND"] = backend


dgl = _import_dgl()


class Adjacency:
    """A weighted graph, in which row i of the matrix lists the nodes that i hears from."""

    def __init__(self, matrix: sparse.sparray) -> None:
        entries = sparse.coo_array(matrix, dtype=np.float32)
        targets, sources = (torch.from_numpy(ends.astype(np.int64)) for ends in entries.coords)
        self.graph = dgl.graph((sources, targets), num_nodes=matrix.shape[0]).formats("csc")
        self.weights = torch.from_numpy(entries.data)[:, None]

    def __matmul__(self, rows: Floats) -> Floats:
        """For each node, the weighted sum of the float32 rows that it hears."""
        if not len(self.weights):
            return np.zeros_like(rows)
        return dgl.ops.u_mul_e_sum(self.graph, torch.from_numpy(rows), self.weights).numpy()
