"""How much admission has to know of a node. Of nearly all, that is no more than which pools they are in."""

from __future__ import annotations

from collections.abc import Collection

from ...core import selectors
from ...core.objects import Object, annotations_of, is_cordoned, is_ready, labels_of, pick
from ...nodes.rules import skew
from ...nodes.rules.marks import mark_of
from ...nodes.rules.quorum import is_control_plane
from ...state.record import ANNOTATION


def essentials(node: Object) -> Object:
    """A node without its bulk, which is its images and, unless they tell whose its cordon is, its managedFields."""
    metadata = {key: value for key, value in node["metadata"].items() if key != "managedFields" or is_cordoned(node)}
    status = {
        "conditions": node["status"].get("conditions"),
        "nodeInfo": {"kubeletVersion": skew.kubelet_version(node)},
    }
    return {"metadata": metadata, "spec": node["spec"], "status": status}


def is_bystander(node: Object) -> bool:
    """A worker in service, which nobody has asked for. No gate looks at it, but a percentage counts it."""
    is_wanted = ANNOTATION in annotations_of(node) or mark_of(node) is not None
    return is_ready(node) and not (is_wanted or is_cordoned(node) or is_control_plane(node))


def tally(node: Object, pools: Collection[str]) -> Object:
    """What is kept of a bystander: which of these selectors it matches."""
    matched = [pool for pool in pools if selectors.matches(pool, labels_of(node))]
    return {"metadata": pick(node["metadata"], "name", "uid"), "pools": matched}


def is_tally(kept: Object) -> bool:
    return "pools" in kept


def is_in(pool: str, kept: Object) -> bool:
    return pool in kept["pools"] if is_tally(kept) else selectors.matches(pool, labels_of(kept))


def counts_anywhere(kept: Object) -> bool:
    return not is_tally(kept) or bool(kept["pools"])
