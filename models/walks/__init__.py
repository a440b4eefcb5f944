"""DeepWalk and node2vec, the random-walk baselines of GAEPIM section 4.3."""
