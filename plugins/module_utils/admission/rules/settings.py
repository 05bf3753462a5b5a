"""Who asks for a slot: with which options, in which run, and as part of which rollout."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.objects import Object
from ...monitoring.rules.options import MonitoringOptions
from ...state.record import ADMITTING, Record
from .options import AdmissionOptions


@dataclass(frozen=True)
class Run:
    """The playbook's process, as the action plugin describes it."""

    id: str = ""
    holder: str = ""
    # What tells one play of the user's own from another.
    command: str = ""
    heartbeat: bool = False
    # The play's strategy moves all hosts of a batch together, so none can finish while another waits.
    lockstep: bool = False
    # Nodes whose hosts have dropped out of the play.
    lost: Sequence[str] = ()
    has_lost_api: bool = False


@dataclass(frozen=True)
class Membership:
    """A node's part in a rollout. Without a key, it has none."""

    key: str = ""
    command: str = ""
    # How many workers must pass before the rest begin; which were named to; and the UIDs of the nodes that are none.
    canary_count: int = 0
    canaries: Sequence[str] = ()
    control_plane: Sequence[str] = ()
    # Seconds since the epoch.
    deadline: float | None = None
    window_shuts: float | None = None
    # Runs whose failures came before this one began, and do not count against it.
    earlier_runs: Sequence[str] = ()
    # There is no room for the nodes' names and times.
    is_large: bool = False

    # The node that was planned for. A namesake may be another machine, at another address.
    uid: str = ""
    rank: int = 0
    exclusive: Sequence[str] = ()
    # No task file touches the node, so its kubelet has nothing to prove.
    drain_only: bool = False


@dataclass(frozen=True)
class Settings:
    options: AdmissionOptions
    run: Run
    membership: Membership
    monitoring: MonitoringOptions = field(default_factory=MonitoringOptions)

    @property
    def terms(self) -> Object:
        """The fields of a record that say who works on the node, and on what terms."""
        return {
            "owner": self.options.owner or self.run.holder,
            "reason": self.options.reason,
            "run": self.run.id,
            "heartbeat": self.run.heartbeat,
            "rollout": self.membership.key,
            "rank": self.membership.rank,
            "command": self.membership.command or self.run.command,
            "selector": self.options.selector,
            "limit": self.options.max_unavailable,
            "ignore": self.options.ignore_nodes,
            "topology_key": self.options.topology_key,
            "exclusive": list(self.membership.exclusive),
        }

    def application(self, previous: Object | None = None) -> Record:
        """A new record, with a new id, that asks for a slot."""
        return Record(ADMITTING, previous=previous, **self.terms)
