"""A rollout's journal, as it is stored in one ConfigMap: how each node has fared, and whether to go on."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache, cached_property

from ..core.objects import Object, name_of, uid_of
from .record import PARKED, VERSION, compact, read_versioned

DONE = "done"
SKIPPED = "skipped"
DEFERRED = "deferred"
NOT_STARTED = "not_started"

RUNNING = "running"
PAUSED = "paused"
STOPPED = "stopped"
ABANDONED = "abandoned"

_NODE = "node."


@dataclass(frozen=True)
class Entry:
    outcome: str = ""
    name: str = ""
    # Of a failure only.
    run: str = ""
    stops_rollout: bool = False
    error: str = ""
    # When each phase began, and the outcome came, in seconds since the epoch.
    times: dict[str, int] = field(default_factory=dict)

    @staticmethod
    @cache
    def parse(text: str) -> Entry:
        """A waiting node goes through all entries after every change, and nearly all are as they were."""
        stored = json.loads(text)
        return Entry(stops_rollout=stored.get("vital", False), **_known(Entry, stored))

    def __str__(self) -> str:
        fields = dataclasses.asdict(self)
        fields["vital"] = fields.pop("stops_rollout")
        return compact({name: value for name, value in fields.items() if value})


@dataclass(frozen=True)
class Agenda:
    """What the rollout's latest run set out to do."""

    run: str = ""
    # What to type to carry on. It holds no secret.
    command: str = ""
    nodes: list[str] = field(default_factory=list)
    # Nodes that needed no work; and those that a blocker kept out.
    through: list[str] = field(default_factory=list)
    blocked: list[str] = field(default_factory=list)
    # As the command has it, whatever has been steered since.
    max_unavailable: str = ""
    forks: int = 0


@dataclass(frozen=True)
class Journal:
    """Each writer changes only its own keys, so nodes that finish together do not conflict."""

    config_map: Object = field(default_factory=dict)

    @property
    def data(self) -> dict[str, str]:
        return self.config_map.get("data") or {}

    @property
    def key(self) -> str:
        return name_of(self.config_map).removeprefix("rollout-")

    @property
    def about(self) -> Object:
        where = f"{self.config_map['metadata']['namespace']}/{name_of(self.config_map)}"
        return read_versioned(self.data.get("about", ""), f"The ConfigMap {where}")

    @property
    def control(self) -> str:
        return self.data.get("control", RUNNING).strip().lower()

    @property
    def completed(self) -> str:
        return self.data.get("completed", "")

    @property
    def abandoned(self) -> str:
        """When. Its `control` is then `stopped`, which a run of any release heeds."""
        return self.data.get("abandoned", "")

    @property
    def stop(self) -> str:
        """Tells the stop that is in force from any other. Empty if there is none."""
        return f"{self.data.get('stops', '0')} {self.abandoned}" if self.control == STOPPED else ""

    @property
    def finished(self) -> str:
        return self.abandoned or self.completed

    @property
    def left_out(self) -> list[str]:
        return self.data.get("skip", "").split()

    @property
    def max_unavailable(self) -> str:
        """Set only by steering."""
        return self.data.get("max_unavailable", "")

    @property
    def agenda(self) -> Agenda:
        return Agenda(**_known(Agenda, json.loads(self.data.get("agenda", "{}"))))

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By the node's UID, so that a namesake that replaces a node is not taken for done."""
        return {key.removeprefix(_NODE): Entry.parse(text) for key, text in self.data.items() if key.startswith(_NODE)}

    def told_by(self, history: Journal) -> Journal:
        """With the history's figures, and its fuller entries of the nodes that are done."""
        unfinished = {_NODE + uid for uid in history.entries if self.entries.get(uid, Entry()).outcome != DONE}
        told = {key: text for key, text in history.data.items() if key not in unfinished}
        return Journal({**self.config_map, "data": {**self.data, **told}})

    def outcome_of(self, node: Object) -> str:
        text = self.data.get(key_for(node))
        return Entry.parse(text).outcome if text else ""

    def is_through(self, node: Object) -> bool:
        return self.outcome_of(node) in (DONE, SKIPPED)

    def passed(self, but: Collection[str] = ()) -> set[str]:
        """The UIDs of the nodes that have done the work."""
        return {uid for uid, entry in self.entries.items() if entry.outcome in (DONE, PARKED) and uid not in but}


def key_for(node: Object) -> str:
    return _NODE + uid_of(node)


def about_text(about: Object) -> str:
    return compact({**about, "version": VERSION})


def _known(kind: type, stored: Object) -> Object:
    return {item.name: stored[item.name] for item in dataclasses.fields(kind) if item.name in stored}
