"""Brandes's betweenness, compiled: networkx's would take most of a course's run, and hours in a large one."""

import numpy as np

from umplugin.core.arrays import Floats, Ints
from umplugin.mining.jit import kernel


@kernel
def betweenness(starts: Ints, targets: Ints) -> Floats:
    """Each node's share of the shortest directed paths between others. The graph is in compressed rows."""
    nodes = len(starts) - 1
    total = np.zeros(nodes)
    queue = np.empty(nodes, np.intp)
    for source in range(nodes):
        distance, paths, dependency = np.full(nodes, -1), np.zeros(nodes), np.zeros(nodes)
        distance[source], paths[source], queue[0] = 0, 1, source
        done, queued = 0, 1
        while done < queued:
            node = queue[done]
            done += 1
            for target in targets[starts[node] : starts[node + 1]]:
                if distance[target] < 0:
                    distance[target], queue[queued] = distance[node] + 1, target
                    queued += 1
                if distance[target] == distance[node] + 1:
                    paths[target] += paths[node]
        for place in range(queued - 1, 0, -1):
            node = queue[place]
            for target in targets[starts[node] : starts[node + 1]]:
                if distance[target] == distance[node] + 1:
                    dependency[node] += paths[node] / paths[target] * (1 + dependency[target])
            total[node] += dependency[node] / ((nodes - 1) * max(nodes - 2, 1))
    return total
