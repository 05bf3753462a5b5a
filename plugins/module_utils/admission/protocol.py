"""The admission protocol, one request after another. See docs/architecture.md for why it holds.

1. The node carries our record, with a new id, in phase `admitting`.
2. Read the Lease, then the nodes, then the journal. Decide. Add a claim with that id, on the version read.
3. Cordon, testing the record. Count again before the first eviction, and undo if others have filled the slots.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable

from ..core.failure import Failure
from ..core.objects import Object, is_cordoned, is_ready, name_of, timestamp, uid_of
from ..core.prose import some
from ..drain import workloads
from ..kube.deadline import Deadline
from ..kube.resources import NODES
from ..nodes.jobs import read_job_marks
from ..nodes.rules import quorum, skew
from ..nodes.rules.marks import Mark
from ..state.admission_lease import AdmissionLease, Claim
from ..state.hold import Change, HeldNode, NodeGone
from ..state.journal import PAUSED, Journal
from ..state.record import ADMITTING, DRAINING, record_of
from ..task import Task
from . import api_servers, control_plane, journal
from .alerts import AlertGate
from .census import Census
from .rules.gates import NodeState, Obstacle, awaited_canaries, obstacle, obstacle_in_turn
from .rules.go_ahead import require_go_ahead
from .rules.limits import with_limits
from .rules.settings import Settings

PAUSE = Obstacle("the rollout is paused")
# Jobs are not watched, so a waiting node reads them again after this many seconds.
_JOBS_STAY_FRESH = 2.0


class Overtaken(Exception):
    """Others have filled the slots since pre_drain_tasks ran, which must be undone before the cordon is."""


class Admission:
    def __init__(self, task: Task, settings: Settings, held: HeldNode) -> None:
        self._client = task.client
        self._alerts = AlertGate(task, settings.monitoring, settings.membership.key)
        self._settings = settings
        self._options = settings.options
        self._held = held
        self._claims: Collection[str] = ()
        self.job_marks: dict[str, Mark] = {}
        self._jobs_read = Deadline(_JOBS_STAY_FRESH)
        # Those that such a Job is at work on. Nothing else may show that they are out.
        self._under_jobs: list[Object] = []
        self.has_undone = False
        # As the journal had it when it was last seen.
        self._steered_limit: str | None = None
        self.census = Census(task, held)

    def attempt(self) -> Obstacle | None:
        """Go through the protocol once. With None, the node is cordoned and its pods may be evicted."""
        if is_new := self._held.record.phase == ADMITTING:
            if found := self._client.retry(self._claim):
                return found
            self._held.write(self._cordon)
        self._read_nodes(has_just_written=is_new)
        found = self._count_again()
        if found and self._held.record.baseline is None:
            if self._held.record.prepared:
                raise Overtaken
            self._held.lift(self._settings.application(self._held.record.previous))
            self.has_undone = True
        return found

    def forecast(self) -> Obstacle | None:
        """What `attempt` would find, without a write."""
        self.census.relist(self._pools)
        return self.look()

    def look(self) -> Obstacle | None:
        """The same, on the nodes as they were last seen."""
        self._claims = AdmissionLease.read(self._client).ids
        self._read_jobs()
        return self._decide() if self._held.record.phase == ADMITTING else self._count_again()

    def glance(self, progress: Journal) -> Obstacle | None:
        """As much as watched objects can show. Good for a no; a yes has to be read afresh."""
        if self.job_marks and self._jobs_read.passed:
            self._read_jobs()
        nodes = list({name_of(node): node for node in (*self._under_jobs, *self.census.nodes)}.values())
        if not (node := self._ours_among(nodes)):
            raise NodeGone(self._held.name)
        if self._held.record.phase == ADMITTING:
            require_go_ahead(node, self._settings, progress)
            if progress.control == PAUSED:
                return PAUSE
        if progress.data:
            self._steered_limit = progress.max_unavailable
        seen = [NodeState.of(item, self._claims, self.job_marks) for item in nodes]
        terms, states = with_limits(
            self._held.name, self._held.record, seen, self._steered_limit or "", self.census.members
        )
        candidate = dataclasses.replace(NodeState.of(node, (), self.job_marks), holds=False)
        if terms.phase == ADMITTING:
            passed = progress.passed(but=self._settings.membership.control_plane)
            tried = {name_of(item) for item in nodes if uid_of(item) in passed}
            untried = [state for state in states if state.name not in tried and state.name not in terms.ignore]
            lacking = self._settings.membership.canary_count - len(passed)
            canaries = awaited_canaries(candidate, lacking, terms.rollout, untried)
            return canaries or obstacle_in_turn(candidate, terms, states)
        # Judge it as it was before our own cordon.
        return obstacle(dataclasses.replace(candidate, cordoned=terms.was_out, ready=True), terms, states)

    @property
    def has_lost_its_record(self) -> bool:
        record = record_of(self._as_last_seen())
        return record is None or record.run != self._held.record.run

    def _as_last_seen(self) -> Object:
        """Our own copy of the node may be as old as its wait."""
        return self._ours_among(self.census.nodes) or self._held.node

    def _ours_among(self, nodes: Iterable[Object]) -> Object | None:
        return next((node for node in nodes if uid_of(node) == uid_of(self._held.node)), None)

    @property
    def _pools(self) -> list[str]:
        return [self._options.selector] if self._options.max_unavailable.endswith("%") else []

    def _claim(self) -> Obstacle | None:
        record, lease = self._held.record, AdmissionLease.read(self._client)
        self._claims = lease.ids
        if record.id in lease.ids:
            return None
        self._read_nodes()
        if found := self._decide():
            return found
        lease.swap(self._client, [*filter(self._still_counts, lease.claims), Claim(record.id, self._held.name)])
        return None

    def _cordon(self, node: Object) -> Change:
        was_cordoned = is_cordoned(node)
        return self._held.record.changed(
            phase=DRAINING,
            since=timestamp(),
            limit=self._steered_limit or self._held.record.limit,
            was_cordoned=was_cordoned,
            was_out=was_cordoned or not is_ready(self._as_last_seen()),
            previous=self._held.record.previous if was_cordoned else None,
        ), True

    def _count_again(self) -> Obstacle | None:
        self._require_no_skew()
        is_unread = self._settings.membership.key and self._steered_limit is None
        progress = journal.read(self._client, self._settings) if is_unread else Journal()
        found, record = self.glance(progress) or self._control_plane_trouble(), self._held.record
        # A resumed node comes only this way. Once anything has been done to it, it finishes under an alert too.
        return found or (None if record.prepared or record.baseline is not None else self._alert())

    def _decide(self) -> Obstacle | None:
        progress = journal.read(self._client, self._settings)
        found = self.glance(progress) or self._control_plane_trouble() or self._workload_trouble()
        if found is None:
            self._require_no_skew()
        return found or self._alert()

    def _alert(self) -> Obstacle | None:
        why = self._alerts.objection()
        return Obstacle(why, is_alert=True) if why else None

    def _require_no_skew(self) -> None:
        target = self._options.kubelet_version
        if skew.is_worker_upgrade(self._held.node, target) and (
            older := api_servers.older_than(self._client, target, self.census.nodes, self._options.ignore_nodes)
        ):
            raise Failure(
                f"{self._held.name} was not started, because kubelet {target} would be ahead of an API server: "
                f"{skew.listed(older)}. Upgrade the whole control plane first."
            )

    def _read_nodes(self, has_just_written: bool = False) -> None:
        self._read_jobs()
        self.census.refresh(self._pools, has_just_written)

    def _read_jobs(self) -> None:
        self.job_marks, self._jobs_read = read_job_marks(self._client), Deadline(_JOBS_STAY_FRESH)
        at_work = (name for name, mark in self.job_marks.items() if not mark.error)
        self._under_jobs = [node for name in at_work if (node := self._client.find(NODES.path(name)))]

    def _control_plane_trouble(self) -> Obstacle | None:
        nodes = self.census.nodes
        node = next(node for node in nodes if name_of(node) == self._held.name)
        if not quorum.is_control_plane(node):
            return None
        loss = quorum.quorum_loss(node, nodes, self._options.ignore_nodes)
        if loss and not self._options.allow_quorum_loss:
            raise Failure(f"{self._held.name} was not started: {loss}. If the API may go down, set allow_quorum_loss.")
        troubles = control_plane.troubles(self._client, self._claims, [self._held.name, *self._options.ignore_nodes])
        return Obstacle(some(troubles, 2)) if troubles else None

    def _workload_trouble(self) -> Obstacle | None:
        lacking = workloads.unavailable(self._client, self._options.require_available)
        return Obstacle(some(lacking, 2)) if lacking else None

    def _still_counts(self, claim: Claim) -> bool:
        holders = self.census.nodes if claim.kind == "Node" else control_plane.machines(self._client)
        records = (record_of(item) for item in holders if name_of(item) == claim.name)
        return any(record and record.id == claim.id for record in records)


class Reservation(Admission):
    """A slot without a cordon, for work that moves no pod."""

    def attempt(self) -> Obstacle | None:
        return self._client.retry(self._claim)
