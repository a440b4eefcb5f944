"""Products with a sparse matrix, as message passing in DGL. No other module imports DGL."""

import os
from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from models.corpus import Floats, Ints
from models.gaepim.lanes import kernel

# Without this, DGL's first import writes a file in the user's home and prints to standard output.
os.environ["DGLBACKEND"] = "pytorch"

import dgl


class Adjacency:
    """A fixed sparse matrix. `adjacency @ rows` is differentiable in `rows`, which may have any shape n × ….

    DGL sums unweighted messages about ten times as fast as weighted ones, and GAEPIM's weights take few
    values. So each node's row is scaled once for each weight that it is sent with, and the copies are summed.
    """

    def __init__(self, matrix: sparse.sparray) -> None:
        self.matrix = sparse.csr_array(matrix, dtype=np.float32).sorted_indices()
        keys = self.matrix.indices.astype(np.int64) << 32 | self.matrix.data.view(np.uint32)
        copies, senders = np.unique(keys, return_inverse=True)
        self.nodes = copies >> 32
        self.weights = copies.astype(np.uint32).view(np.float32)
        columns = (
            torch.from_numpy(self.matrix.indptr).long(),
            torch.from_numpy(senders),
            torch.arange(len(keys)),
        )
        self.graph = dgl.create_block(
            ("csc", columns), num_src_nodes=len(copies), num_dst_nodes=self.matrix.shape[0]
        ).formats("csc")

    @cached_property
    def transposed(self) -> "Adjacency":
        return Adjacency(self.matrix.T)

    def __matmul__(self, rows: Tensor) -> Tensor:
        return _Product.apply(rows, self)

    def multiply(self, rows: Tensor) -> Tensor:
        if not self.matrix.nnz:
            return rows.new_zeros(self.matrix.shape[0], *rows.shape[1:])
        messages = _scaled_copies(rows.detach().flatten(1).contiguous().numpy(), self.nodes, self.weights)
        return dgl.ops.copy_u_sum(self.graph, torch.from_numpy(messages).unflatten(1, rows.shape[1:]))


@kernel
def _scaled_copies(rows: Floats, nodes: Ints, weights: Floats) -> Floats:
    copies = np.empty((len(nodes), rows.shape[1]), np.float32)
    for copy in range(len(nodes)):
        row, weight = rows[nodes[copy]], weights[copy]
        for column in range(len(row)):
            copies[copy, column] = weight * row[column]
    return copies


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, adjacency: Adjacency) -> Tensor:
        context.adjacency = adjacency
        return adjacency.multiply(rows)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.adjacency.transposed.multiply(gradient), None
