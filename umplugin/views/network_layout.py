"""Places the people of a reply network on a drawing, in percent of its sides."""

from collections import Counter
from typing import Any

from umplugin.tables import Row

LABELS = 10
# More lines than this for each person hide the structure.
LINES_PER_PERSON = 4


def draw(people: list[Row], replies: list[Row]) -> dict[str, Any]:
    """`people` come busiest first."""
    import networkx as nx

    users = {person["user"] for person in people}
    strength: Counter[tuple[str, ...]] = Counter()
    for row in replies:
        if row["sender"] in users and row["receiver"] in users:
            strength[tuple(sorted((row["sender"], row["receiver"])))] += row["count"]
    lines = strength.most_common(LINES_PER_PERSON * len(people))
    graph = nx.empty_graph(person["user"] for person in people)
    graph.add_weighted_edges_from((*pair, count**0.5) for pair, count in lines)
    # A faint pull to a hidden centre keeps separate teams from flying to the edges.
    graph.add_weighted_edges_from(("", person["user"], 0.25) for person in people)
    layout = nx.spring_layout(graph, k=2.2 / len(people) ** 0.5, iterations=80, seed=0)
    xs, ys = (_stretched([float(layout[person["user"]][axis]) for person in people]) for axis in (0, 1))
    nodes = {person["user"]: {**person, "x": x, "y": y} for person, x, y in zip(people, xs, ys, strict=True)}
    labelled: list[Row] = []
    for node in nodes.values():
        node["radius"] = round(min(3 + (node["in_degree"] + node["out_degree"]) ** 0.5, 12), 1)
        if len(labelled) < LABELS and not any(_labels_collide(node, other) for other in labelled):
            labelled.append(node)
    return {
        "nodes": list(nodes.values()),
        "lines": [(nodes[one], nodes[other], round(min(count**0.5, 4), 1)) for (one, other), count in lines],
        "labelled": labelled,
        "all_lines": len(lines) == len(strength),
    }


def _stretched(values: list[float]) -> list[float]:
    low, span = min(values), max(values) - min(values)
    return [round(7 + 86 * (value - low) / span, 1) if span else 50 for value in values]


def _labels_collide(one: Row, other: Row) -> bool:
    return abs(one["y"] - other["y"]) < 6 and abs(one["x"] - other["x"]) < 55
