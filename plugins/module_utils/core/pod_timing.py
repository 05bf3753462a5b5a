"""What a pod's status says of how long it took to start, and of whether it will ever go."""

from __future__ import annotations

from collections.abc import Iterable
from statistics import median_low

from .objects import Object, condition, dig, is_deleting, is_ready, parse_timestamp

# A pod that became Ready later than this after its start has been unready in between.
_LONGEST_START = 1800
_JOB_FINALIZER = "batch.kubernetes.io/job-tracking"


def start_seconds(pod: Object) -> float | None:
    """From its scheduling, or its last restart, to being Ready. None if that cannot be told."""
    began = condition(pod, "PodScheduled").get("lastTransitionTime") or pod["metadata"].get("creationTimestamp")
    ready = condition(pod, "Ready").get("lastTransitionTime")
    if not (began and ready and is_ready(pod)):
        return None
    restarts = (dig(item, "state", "running", "startedAt") for item in containers_of(pod) if item.get("restartCount"))
    seconds = seconds_between(max([began, *filter(None, restarts)]), ready)
    return seconds if 0 <= seconds <= _LONGEST_START else None


def usual(starts: Iterable[float | None]) -> float | None:
    known = [seconds for seconds in starts if seconds is not None]
    return median_low(known) if known else None


def holding_finalizers(pod: Object) -> list[str]:
    """Those that keep a pod although its kubelet is done with it. A Job takes its own off at once."""
    if not is_deleting(pod) or pod["metadata"].get("deletionGracePeriodSeconds"):
        return []
    return [name for name in pod["metadata"].get("finalizers", []) if name != _JOB_FINALIZER]


def containers_of(pod: Object) -> list[Object]:
    """Their statuses."""
    return [item for name in ("initContainerStatuses", "containerStatuses") for item in dig(pod, "status", name) or []]


def seconds_between(earlier: str, later: str) -> float:
    return (parse_timestamp(later) - parse_timestamp(earlier)).total_seconds()
