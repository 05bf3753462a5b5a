"""The record on a node: who took it out, why, since when, and how far they have come. See docs/formats.md."""

from __future__ import annotations

import dataclasses
import json
import time
import uuid
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..core.failure import Failure
from ..core.objects import Object, annotations_of, name_of, timestamp
from ..core.patches import Path

PREFIX = "upgrade.clusterops.io/"
ANNOTATION = PREFIX + "record"
LABEL = PREFIX + "phase"
VERSION = 1

# A plain cordon, outside any budget.
CORDONED = "cordoned"
# Asking for a place. It counts only once the admission Lease holds a claim with its id.
ADMITTING = "admitting"
DRAINING = "draining"
MAINTAINING = "maintaining"
RESTORING = "restoring"
FAILED = "failed"
# Left drained on purpose, for a later run to bring back.
PARKED = "parked"
IN_FLIGHT = (DRAINING, MAINTAINING, RESTORING)
HOLDING = (*IN_FLIGHT, FAILED, PARKED)


class UnreadableRecord(Failure):
    """What is stored is damaged, or was written by a later release."""


@dataclass(frozen=True)
class Record:
    phase: str
    owner: str = ""
    reason: str = ""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    since: str = field(default_factory=timestamp)
    updated: str = field(default_factory=timestamp)
    error: str = ""

    # The cordon was there before we came, so it is not ours to lift. If it had a record, that is put back.
    was_cordoned: bool = False
    previous: Object | None = None

    run: str = ""
    heartbeat: bool = False
    rollout: str = ""
    rank: int = 0
    # What to run again, in words that name no secret.
    command: str = ""

    # The terms that it was admitted on, which bind later candidates too.
    selector: str = ""
    limit: str = "1"
    ignore: list[str] = field(default_factory=list)
    topology_key: str = ""
    exclusive: list[str] = field(default_factory=list)
    was_out: bool = False
    # Raised only in order to have written, so that a watch shows when it has caught up.
    looks: int = 0

    # The user's task file that may be running now.
    hook: str = ""
    # pre_drain_tasks have begun, so the node is given back only through the hooks that mirror them.
    prepared: bool = False
    # Those hooks are running because the drain was given up; this is what becomes of the node afterwards.
    undoing: str = ""
    # The user's main tasks have begun, so the node may be half changed; and they have ended.
    touched: bool = False
    maintained: bool = False
    # All that comes before the uncordon has passed, so the node may be serving again.
    reopened: bool = False
    # What must be back at the end. It is written before the first eviction, and None until then.
    baseline: Object | None = None
    # Whose pods come back despite the cordon, by UID. They have been evicted once, and a later drain leaves them.
    returning: list[str] = field(default_factory=list)
    # The label that keeps the node out of load balancers is ours.
    deregistered: bool = False
    # When each phase of this try began, in seconds since the epoch. Only reports read it.
    entered: dict[str, int] = field(default_factory=dict)

    def changed(self, **fields: Any) -> Record:
        if (phase := fields.get("phase", self.phase)) != self.phase:
            fields["entered"] = {**({} if phase == DRAINING else self.entered), phase: int(time.time())}
        return dataclasses.replace(self, updated=timestamp(), **fields)

    def to_object(self) -> Object:
        fields = {name: value for name, value in dataclasses.asdict(self).items() if value}
        if self.baseline is not None:
            fields["baseline"] = self.baseline
        return {"version": VERSION, **fields}

    @classmethod
    def from_object(cls, stored: Object) -> Record:
        known = {item.name for item in dataclasses.fields(cls)}
        return cls(**{name: value for name, value in stored.items() if name in known})


def record_of(subject: Object) -> Record | None:
    text = annotations_of(subject).get(ANNOTATION)
    return None if text is None else _parse(text, name_of(subject))


@lru_cache(maxsize=256)
def _parse(text: str, name: str) -> Record:
    """A waiting node looks at all records after every change, and nearly all are as they were."""
    what = f"The annotation {ANNOTATION} on {name}"
    stored = read_versioned(text, what)
    if stored.get("phase") not in (CORDONED, ADMITTING, *HOLDING):
        raise UnreadableRecord(f"{what} has no known phase. If no run is at work there, remove it.")
    return Record.from_object(stored)


def read_versioned(text: str, what: str) -> Object:
    """Parse what we stored in the cluster."""
    try:
        stored: Object = json.loads(text)
        is_newer = stored["version"] > VERSION
    except (ValueError, KeyError, TypeError):
        raise UnreadableRecord(f"{what} is damaged. If no run is at work there, remove it.") from None
    if is_newer:
        raise UnreadableRecord(
            f"{what} has format {stored['version']}, and this release knows only {VERSION}. Upgrade clusterops.upgrade."
        )
    return stored


def compact(stored: object) -> str:
    return json.dumps(stored, separators=(",", ":"), sort_keys=True)


def record_fields(record: Record | None) -> dict[Path, str | None]:
    """The changes that store a record, or remove it."""
    return {
        ("metadata", "annotations", ANNOTATION): compact(record.to_object()) if record else None,
        ("metadata", "labels", LABEL): record.phase if record else None,
    }
