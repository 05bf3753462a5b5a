"""How long pods have been Ready, by our own clock: a node's may be wrong."""

from __future__ import annotations

from ..core.objects import Object, condition, uid_of
from ..kube.deadline import Deadline


class ReadyTimes:
    def __init__(self) -> None:
        # By UID: the time in its Ready condition, and since when we know of it.
        self._seen: dict[str, tuple[str, Deadline]] = {}

    def seconds(self, pod: Object) -> float:
        """Only a later time means that it was unready in between. A rehearsal's kubelet moves the time back."""
        uid, since = uid_of(pod), condition(pod, "Ready").get("lastTransitionTime") or ""
        if uid not in self._seen or since > self._seen[uid][0]:
            self._seen[uid] = since, Deadline(0)
        return self._seen[uid][1].elapsed
