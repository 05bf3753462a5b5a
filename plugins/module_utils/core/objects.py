"""Read what most decisions need from a Kubernetes object."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timezone
from typing import Any

Object = dict[str, Any]

FIELD_MANAGER = "clusterops-upgrade"
_TIME = "%Y-%m-%dT%H:%M:%SZ"


def dig(subject: Any, *path: str | int) -> Any:
    """The value at `path`, or None where the path ends early."""
    for step in path:
        try:
            subject = subject[step]
        except (LookupError, TypeError):
            return None
    return subject


def pick(fields: Mapping[str, Any] | None, *names: str) -> Object:
    return {name: fields[name] for name in names if name in fields} if fields else {}


def group_by(key: Callable[[Object], str], subjects: Iterable[Object]) -> dict[str, list[Object]]:
    groups = defaultdict(list)
    for subject in subjects:
        groups[key(subject)].append(subject)
    return dict(groups)


def name_of(subject: Object) -> str:
    return str(subject["metadata"]["name"])


def namespace_of(subject: Object) -> str:
    return str(subject["metadata"].get("namespace", ""))


def uid_of(subject: Object) -> str:
    return str(subject["metadata"]["uid"])


def key_of(subject: Object) -> str:
    """`namespace/name`, or the name alone."""
    return "/".join(filter(None, (namespace_of(subject), name_of(subject))))


def labels_of(subject: Object) -> dict[str, str]:
    return dig(subject, "metadata", "labels") or {}


def annotations_of(subject: Object) -> dict[str, str]:
    return dig(subject, "metadata", "annotations") or {}


def condition(subject: Object, kind: str) -> Object:
    """The status condition of that type; empty if there is none."""
    return next((item for item in dig(subject, "status", "conditions") or [] if item["type"] == kind), {})


def is_ready(subject: Object) -> bool:
    return condition(subject, "Ready").get("status") == "True"


def is_deleting(subject: Object) -> bool:
    return bool(subject["metadata"].get("deletionTimestamp"))


def is_cordoned(node: Object) -> bool:
    return bool(dig(node, "spec", "unschedulable"))


def controller_of(subject: Object) -> Object | None:
    return next((owner for owner in subject["metadata"].get("ownerReferences", []) if owner.get("controller")), None)


def timestamp(seconds: float | None = None) -> str:
    """Now, or so many seconds after the epoch, as Kubernetes writes it."""
    moment = datetime.now(timezone.utc) if seconds is None else datetime.fromtimestamp(seconds, timezone.utc)
    return moment.strftime(_TIME)


def parse_timestamp(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))
