"""Both encoders and their gradients, against dense float64 versions written from the equations."""

import numpy as np
import pytest
import torch

from fieldrank.models.gaepim.choices import Choices
from fieldrank.models.gaepim.encoders import Gcn, Gtn
from fieldrank.models.gaepim.held_out import joined_pairs, unjoined_pairs
from fieldrank.models.gaepim.training import reconstruction_loss, sampled_pairs, standardized, train


def dense_matrices(network, citations):
    matrices = []
    for name, edges in network.edges.items():
        matrix = torch.zeros(network.nodes, network.nodes, dtype=torch.float64)
        for source, target, weight in zip(edges.source, edges.target, edges.weight, strict=True):
            if name != "PP" or citations != "from citers":
                matrix[source, target] = weight
            if name != "PP" or citations != "from references":
                matrix[target, source] = weight
        if matrix.any():
            matrices.append(matrix)
    return torch.stack(matrices)


def row_normalized(matrix):
    return matrix / matrix.sum(dim=1, keepdim=True)


def dense_gcn(matrices, x, w0, w1):
    a = row_normalized(matrices.sum(dim=0) + torch.eye(len(x)))
    hidden = torch.relu(a @ x @ w0)
    return hidden, a @ hidden @ w1


def dense_gtn(matrices, x, selectors, w_aggre, w1):
    q1, q2 = torch.einsum("jik,kab->jiab", selectors.softmax(dim=2), matrices)
    looped = q1 @ q2 + torch.eye(len(x))
    hidden = torch.cat([torch.relu(row_normalized(a) @ x @ w_aggre) for a in looped], dim=1)
    return hidden, row_normalized(looped.sum(dim=0)) @ hidden @ w1


@pytest.mark.parametrize(("kind", "dense"), [(Gcn, dense_gcn), (Gtn, dense_gtn)])
@pytest.mark.parametrize(
    ("choices", "width", "types"),
    [
        (Choices(), 10, "PP PV PO VO OO"),
        (Choices(citations="from references", channels=3), 768, "PP PV PO VO OO"),
        (Choices(citations="from citers", channels=1), 3, "PP PV"),
        (Choices(), 10, "PO"),
    ],
)
def test_states_and_gradients_match_the_equations(
    topical_field, network_of, kind, dense, choices, width, types
):
    whole, _ = topical_field(40)
    pairs = {
        name: zip(whole.edges[name].source, whole.edges[name].target, strict=True) for name in types.split()
    }
    network = network_of(whole.papers, whole.organizations, whole.venues, pairs)
    rng = np.random.default_rng(1)
    features = (rng.normal(size=(network.nodes, width)) / np.sqrt(width)).astype(np.float32)
    # So few that the loss leaves many nodes out.
    edges, non_edges = joined_pairs(network)[:, ::12], unjoined_pairs(network, 12, rng)
    encoder = kind(network, features, choices)
    weights = [(4 * weight).requires_grad_() for weight in encoder.initial_weights(rng)]

    hidden, codes = encoder.hidden(weights), encoder.codes(weights, np.arange(network.nodes))
    gradients = torch.autograd.grad(reconstruction_loss(encoder, weights, edges, non_edges), weights)

    matrices = dense_matrices(network, choices.citations)
    for member in (0, 3, 7):
        own = [weight[..., member].detach().double().requires_grad_() for weight in weights]
        true_hidden, z = dense(matrices, torch.tensor(features).double(), *own)
        logits = z @ z.T
        log_chances = torch.nn.functional.logsigmoid(torch.cat([logits[*edges], -logits[*non_edges]]))
        expected = [true_hidden, z, *torch.autograd.grad(-log_chances.mean(), own)]
        for found, true in zip([hidden, codes, *gradients], expected, strict=True):
            torch.testing.assert_close(found[..., member].double(), true, rtol=1e-3, atol=2e-5)


@pytest.mark.parametrize(("kind", "dense"), [(Gcn, dense_gcn), (Gtn, dense_gtn)])
def test_a_member_trains_as_it_would_alone_with_torchs_adam(topical_field, kind, dense):
    (network, features), choices, member = topical_field(40), Choices(steps=6), 5
    rows, rng = standardized(features, network), np.random.default_rng([3, 0])
    encoder = kind(network, rows, choices)
    weights = [weight[..., member].double().requires_grad_() for weight in encoder.initial_weights(rng)]
    groups = [{"params": [weight], "lr": rate} for weight, rate in zip(weights, encoder.rates, strict=True)]
    adam = torch.optim.Adam(groups, betas=(choices.decay, choices.decay))
    schedule = torch.optim.lr_scheduler.LambdaLR(adam, lambda step: min(1, 2 * (1 - step / choices.steps)))
    given = dense_matrices(network, choices.citations), torch.tensor(rows).double()
    for edges, non_edges in sampled_pairs(network, joined_pairs(network), choices, rng):
        adam.zero_grad()
        z = dense(*given, *weights)[1]
        logits = z @ z.T
        torch.nn.functional.softplus(torch.cat([-logits[*edges], logits[*non_edges]])).mean().backward()
        adam.step()
        schedule.step()

    found = list(train(kind, network, features, choices, 3, 8))[member]

    for ours, expected in zip((found.hidden, found.codes), dense(*given, *weights), strict=True):
        np.testing.assert_allclose(ours, expected.detach(), atol=1e-3)
