import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from umplugin.mining.betweenness import betweenness


@given(st.integers(1, 25), st.floats(0, 0.5), st.integers(0, 1000))
def test_agrees_with_networkx(nodes, density, seed):
    graph = nx.gnp_random_graph(nodes, density, seed, directed=True)
    senders, receivers = np.array(sorted(graph.edges), np.intp).reshape(-1, 2).T.copy()
    found = betweenness(np.searchsorted(senders, np.arange(nodes + 1)), receivers)
    assert found == pytest.approx(list(nx.betweenness_centrality(graph).values()))
