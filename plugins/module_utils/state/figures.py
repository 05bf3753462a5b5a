"""What the workloads on a node lived through, as a rollout's history keeps it beside the node's entry."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from typing import Any

from ..core.objects import Object, uid_of
from .journal import Journal
from .record import compact

Figures = Mapping[str, Mapping[str, Any]]

_PREFIX = "workloads."
# A ConfigMap holds 1 MiB, and each node reads it. The last of the room is kept for workloads that were down.
_ROOM_FOR_ALL = 100_000
_ROOM_FOR_OUTAGES = 300_000


def figures_by_node(history: Journal) -> dict[str, Object]:
    """By the node's UID: the `workloads` by name, and how many were `omitted` for lack of room."""
    stored = {key.removeprefix(_PREFIX): text for key, text in history.data.items() if key.startswith(_PREFIX)}
    return {uid: {"workloads": {}, "omitted": 0, **json.loads(text)} for uid, text in stored.items()}


def figures_of(history: Journal, node: Object) -> Object:
    return dict(json.loads(history.data.get(_PREFIX + uid_of(node), "{}")).get("workloads", {}))


def figures_data(history: Journal, node: Object, workloads: Figures) -> dict[str, str]:
    """The key to write, with as many of the workloads as there is room for; none if it would add nothing."""
    own, kept = _PREFIX + uid_of(node), {}
    used = sum(len(key) + len(text) for key, text in history.data.items() if key.startswith(_PREFIX) and key != own)
    if used >= _ROOM_FOR_OUTAGES:
        return {}
    # Others may have left out what this node has noted before.
    news = workloads if own in history.data else _beyond(workloads, figures_by_node(history).values())
    for name, lived in sorted(news.items(), key=lambda item: "down" not in item[1]):
        size = len(compact({name: lived}))
        if used + size <= (_ROOM_FOR_OUTAGES if "down" in lived else _ROOM_FOR_ALL):
            kept[name], used = lived, used + size
    fields = {"workloads": kept, "omitted": len(news) - len(kept)}
    return {own: compact({name: value for name, value in fields.items() if value})} if news else {}


def _beyond(workloads: Figures, others: Iterable[Object]) -> Figures:
    """Without those that only show a low which another node has seen already."""
    news = dict(workloads)
    for other in others:
        for name, known in other["workloads"].items():
            if list(news.get(name, ())) == ["lowest"] and known["lowest"] <= news[name]["lowest"]:
                del news[name]
    return news
