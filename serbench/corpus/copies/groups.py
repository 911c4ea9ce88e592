"""Joining clips into groups by the links between them."""

import numpy as np


def joined_groups(groups: np.ndarray, links: np.ndarray) -> np.ndarray:
    """Group numbers by clip, once the groups of each linked pair of clips are one. `links` is (pairs, 2)."""
    from scipy.sparse import coo_array, csgraph

    graph = coo_array((np.ones(len(links)), tuple(groups[links].T)), shape=(groups.max() + 1,) * 2)
    return csgraph.connected_components(graph, directed=False)[1][groups]
