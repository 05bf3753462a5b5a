"""Read many objects of a kind with one list, where that is cheaper than a request for each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..core.objects import Object, name_of
from ..kube.client import CONCURRENCY, Client, parallel_map
from ..kube.errors import ApiError
from .targets import Target

# Fewer are read in one round of requests, and a list takes two.
_FEWEST = CONCURRENCY + 1
_MOST_LISTED_FOR_EACH = 4


def read_ahead(client: Client, targets: Sequence[Target]) -> dict[str, Object | None]:
    """By path, with None for an object that is not there. Those that it leaves out have to be read one by one."""
    collections = defaultdict(list)
    for target in targets:
        collections[target.collection].append(target)
    crowded = [members for members in collections.values() if len(members) >= _FEWEST]
    listed = parallel_map(lambda members: _list(client, members), crowded)
    return {path: subject for found in listed for path, subject in found.items()}


def _list(client: Client, targets: Sequence[Target]) -> dict[str, Object | None]:
    path, resource, names = targets[0].collection, targets[0].resource, {target.name for target in targets}
    # The items of a built-in kind's list do not say what they are.
    kind = {"apiVersion": resource.api_version, "kind": resource.kind}
    try:
        sample = client.request("GET", path, limit=1)["metadata"]
        # An extension's server may not say how many there are.
        others = sample.get("remainingItemCount", float("inf") if sample.get("continue") else 0)
        if others >= _MOST_LISTED_FOR_EACH * len(targets):
            return {}
        items = client.list(path, lambda item: {**kind, **item} if name_of(item) in names else {})
    except ApiError:
        # An account may be allowed to get and not to list. Any other trouble shows again in each object's own read.
        return {}
    found = {name_of(item): item for item in items if item}
    return {target.path: found.get(target.name) for target in targets}
