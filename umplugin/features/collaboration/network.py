"""Who replied to whom."""

import networkx as nx
import numpy as np
import pandas as pd

from umplugin.analysis.forum import NO_REPLIES, forum_of, no_posts
from umplugin.analysis.inputs import Inputs
from umplugin.core.phrases import Unavailable
from umplugin.core.table import Results
from umplugin.features.collaboration import NETWORK, POSITIONS, REPLIES
from umplugin.features.collaboration.totals import staff_share
from umplugin.mining.betweenness import betweenness


def analyse(inputs: Inputs) -> Results:
    course, forum = inputs.course, forum_of(inputs)
    if not len(forum.author):
        raise Unavailable(no_posts(inputs))
    if not course.replies_known:
        raise Unavailable(NO_REPLIES)
    # Every student belongs; anyone else only by posting, so that idle managers do not thin the network.
    belongs = course.is_student.copy()
    belongs[forum.author[forum.author >= 0]] = True
    people, node = course.people[belongs], np.cumsum(belongs) - 1
    size = len(people)
    reply = (forum.author >= 0) & forum.answers_another
    ties, count = np.unique(
        node[forum.author[reply]] * size + node[forum.answered[reply]], return_counts=True
    )
    sender, receiver = np.divmod(ties, size)

    graph = nx.empty_graph(size)
    graph.add_edges_from(zip(sender.tolist(), receiver.tolist(), strict=True))
    degree = np.array([neighbours for _, neighbours in graph.degree], dtype=int)
    mutual = len(ties) - graph.number_of_edges()
    components = [len(component) for component in nx.connected_components(graph)]
    users = people["user"].array
    senders, receivers = users.take(sender), users.take(receiver)
    measures = {
        "people": size,
        "ties": len(ties),
        "density": _share(len(ties), size * (size - 1)),
        "mutual_pairs": mutual,
        "reciprocity": _share(2 * mutual, len(ties)),
        "transitivity": nx.transitivity(graph),
        "centralisation": _share((degree.max(initial=0) - degree).sum(), (size - 1) * (size - 2)),
        "components": len(components),
        "largest_component": max(components, default=0),
        "isolated": int((degree == 0).sum()),
        "staff_share": staff_share(
            zip(senders.tolist(), receivers.tolist(), strict=True), set(users[people["role"] == "staff"])
        ),
    }
    return {
        REPLIES: pd.DataFrame({"sender": senders, "receiver": receivers, "count": count}),
        NETWORK: pd.DataFrame({"measure": list(measures), "value": pd.array([*measures.values()], object)}),
        POSITIONS: people[["user", "name", "role"]].assign(
            out_degree=np.bincount(sender, minlength=size),
            in_degree=np.bincount(receiver, minlength=size),
            betweenness=betweenness(np.searchsorted(sender, np.arange(size + 1)), receiver),
            isolated=degree == 0,
        ),
    }


def _share(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0
