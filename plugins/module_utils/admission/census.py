"""The nodes, as fresh as a list of them all, for the price of what has changed since the run last looked.

A watch does not say how far it has come. So we write to our own node, and replay the changes up to that write.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable

from ..core.objects import Object, name_of, uid_of
from ..kube.client import Snapshot
from ..kube.errors import Expired, Transient
from ..kube.resources import NODES
from ..kube.watch import Informer, Watch, replay
from ..memo import Memo
from ..state.hold import HeldNode
from ..task import Task
from .rules.relevance import counts_anywhere, essentials, is_bystander, is_in, is_tally, tally

# Up to this many nodes, a list costs less than a write and a watch.
FEW = 40


class Census:
    def __init__(self, task: Task, held: HeldNode) -> None:
        self._client = task.client
        self._held = held
        # The run's other workers begin from what this one has seen.
        self._memo = Memo(task, "census")
        self._nodes: Snapshot | None = None
        self._watched: Informer | None = None
        self._size = 0
        # The selectors that the bystanders were matched against; and the members of others that were asked for.
        self._pools: list[str] = []
        self._other_pools: dict[str, set[str]] = {}
        if kept := self._memo.read():
            (nodes, version), self._size, self._pools = kept
            self._nodes = nodes, version

    @property
    def nodes(self) -> list[Object]:
        """All but the bystanders, as last read or watched."""
        return [node for node in self._kept() if not is_tally(node)]

    def members(self, pool: str) -> set[str]:
        """The names of the nodes that match this selector. From the next read on, they are kept count of."""
        if pool in self._pools:
            return {name_of(node) for node in self._kept() if is_in(pool, node)}
        if pool not in self._other_pools:
            listed = self._client.list(NODES.path(), lambda node: tally(node, ()), labelSelector=pool or None)
            self._other_pools[pool] = set(map(name_of, listed))
        return self._other_pools[pool]

    def refresh(self, pools: Iterable[str], has_just_written: bool = False) -> None:
        """Take in all that happened before this call, or before the write to our node that came just ahead of it."""
        known = self._watched.snapshot if self._watched else self._nodes
        if known and self._size > FEW and {*pools, *self._other_pools} <= set(self._pools):
            if not has_just_written:
                self._held.advance(looks=self._held.record.looks + 1)
            with contextlib.suppress(Expired, Transient):
                self._keep(self._caught_up(known))
                return
        self.relist(pools)

    def relist(self, pools: Iterable[str]) -> None:
        """The same without a write."""
        self._pools, self._other_pools = sorted({*self._pools, *self._other_pools, *pools}), {}
        listed = self._client.snapshot(NODES.path(), self._reduced)
        self._size = len(listed[0])
        self._keep(listed)

    def follow(self, watch: Watch) -> None:
        """Go by the watch, until the next read."""
        self._watched = watch.follow(NODES.path(), self._reduced, self._nodes)

    def _kept(self) -> Iterable[Object]:
        return self._watched or (self._nodes[0] if self._nodes else ())

    def _reduced(self, node: Object) -> Object:
        return tally(node, self._pools) if is_bystander(node) and name_of(node) != self._held.name else essentials(node)

    def _caught_up(self, known: Snapshot) -> Snapshot:
        nodes, version = {uid_of(node): node for node in known[0]}, self._held.node["metadata"]["resourceVersion"]
        for kind, node in replay(self._client, NODES.path(), known[1], version):
            if kind == "DELETED":
                nodes.pop(uid_of(node), None)
            else:
                nodes[uid_of(node)] = self._reduced(node)
        return list(nodes.values()), version

    def _keep(self, found: Snapshot) -> None:
        self._nodes, self._watched = (list(filter(counts_anywhere, found[0])), found[1]), None
        if self._size > FEW:
            self._memo.write([self._nodes, self._size, self._pools])
