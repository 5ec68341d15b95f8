"""Places the people of a reply network on a drawing, in percent of its sides."""

from collections import Counter
from typing import Any

from umplugin.core.table import Row

LABELS = 12
# More lines than each person's strongest few hide the structure.
LINES_PER_PERSON = 3


def draw(people: list[Row], replies: list[Row]) -> dict[str, Any]:
    """`people` come busiest first."""
    import networkx as nx

    users = [person["user"] for person in people]
    shown = set(users)
    strength = Counter[tuple[str, ...]]()
    for row in replies:
        if row["sender"] in shown and row["receiver"] in shown:
            strength[tuple(sorted((row["sender"], row["receiver"])))] += row["count"]
    lines, graph = [], nx.empty_graph(users)
    for (one, other), count in strength.most_common():
        if min(graph.degree[one], graph.degree[other]) < LINES_PER_PERSON:
            graph.add_edge(one, other)
            lines.append((one, other, round(min(count**0.5, 4), 1)))
    # A faint pull to a hidden centre keeps separate teams from flying to the edges.
    graph.add_weighted_edges_from(("", user, 0.1) for user in users)
    layout = nx.spring_layout(graph, iterations=80, seed=0)
    xs, ys = (_spread([float(layout[user][axis]) for user in users]) for axis in (0, 1))
    nodes = {person["user"]: {**person, "x": x, "y": y} for person, x, y in zip(people, xs, ys, strict=True)}
    labelled: list[Row] = []
    for node in nodes.values():
        node["radius"] = round(min(3 + (node["in_degree"] + node["out_degree"]) ** 0.5, 11), 1)
        if len(labelled) < LABELS and not any(_labels_collide(node, other) for other in labelled):
            labelled.append(node)
    return {
        "nodes": list(nodes.values()),
        "lines": [(nodes[one], nodes[other], width) for one, other, width in lines],
        "labelled": labelled,
        "all_lines": len(lines) == len(strength),
    }


def _spread(values: list[float]) -> list[float]:
    """Halfway between each value and its rank, which opens up a crowded centre."""
    ranked = sorted(values)
    span = ranked[-1] - ranked[0]
    if not span:
        return [50] * len(values)
    shares = ((value - ranked[0]) / span + ranked.index(value) / (len(values) - 1) for value in values)
    return [round(7 + 43 * share, 1) for share in shares]


def _labels_collide(one: Row, other: Row) -> bool:
    return abs(one["y"] - other["y"]) < 6 and abs(one["x"] - other["x"]) < 55
