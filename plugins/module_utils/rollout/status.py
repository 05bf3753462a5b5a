"""Read where the rollouts stand. It only reads, and waits for nothing."""

from __future__ import annotations

import dataclasses
import time
from collections.abc import Collection

from ..admission import journal
from ..core.failure import Failure
from ..core.objects import Object, dig, name_of, parse_timestamp, uid_of
from ..kube.resources import LEASES, NODES
from ..maintenance.rules.setbacks import WAITING
from ..nodes.rules.quorum import is_control_plane
from ..state import history, runs, store, waits
from ..state.admission_lease import AdmissionLease
from ..state.journal import DONE
from ..state.record import ADMITTING, MAINTAINING, UnreadableRecord, record_of
from ..task import Task
from . import archive
from .report import status
from .rules import standing
from .rules.identity import key_of


def read_status(task: Task, name: str = "", with_report: bool = False) -> Object:
    """The finished rollouts come first, and the latest last. The report is that one's."""
    client, now, name = task.client, time.time(), name.strip()
    journals = journal.find_all(client)
    if name:
        named = next((found for found in journals if found.key == key_of(name)), None)
        named = named or archive.recall(client, key_of(name))
        if not named:
            task.warn(f"No rollout is named {name!r}.")
        journals = [named] if named else []
    histories = {found.key: history.find(client, found.key) for found in journals}
    journals = [found.told_by(histories[found.key]) for found in journals]
    journals.sort(key=lambda found: (not found.finished, found.finished or found.about.get("began", "")))
    stored = client.list(LEASES.path(None, store.NAMESPACE), labelSelector=f"{store.KIND_LABEL}=run")
    live = {name_of(lease).removeprefix("run-"): lease for lease in stored if _is_fresh(lease, now)}
    listed = client.list(NODES.path(), _metadata) if journals else []
    claims = AdmissionLease.read(client).ids if journals else ()
    nodes = {name_of(node): _sighting(task, node, live, claims) for node in listed}
    rollouts = [standing.describe(found, nodes, live) for found in journals]
    lines = [line for rollout in rollouts for line in status.status_lines(rollout, now)]
    result: Object = {"rollouts": rollouts, "cluster": task.cluster(), "summary": lines or ["No rollout is on record."]}
    if with_report:
        if not journals:
            raise Failure(
                f"No report was written, because no rollout{f' named {name!r}' if name else ''} is on record."
            )
        cluster = {**result["cluster"], "version": client.get("/version")["gitVersion"]}
        latest, placed = journals[-1], standing.places(journals[-1], nodes)
        result["report"] = {**status.build(rollouts[-1], placed, cluster, now), **status.workloads(latest)}
        if not histories[latest.key].data and any(node.outcome == DONE and not node.times for node in placed.values()):
            task.warn(
                "The report lacks the phases and workloads of the nodes that are done, because the cluster has no "
                "history of this rollout. For a full report, give drain_batch_report to the run itself."
            )
    return result


def _sighting(task: Task, node: Object, live: Object, claims: Collection[str]) -> standing.Sighting:
    try:
        record = record_of(node)
    except UnreadableRecord as error:
        task.warn(str(error))
        record = None
    if record and record.phase == ADMITTING and record.id in claims and is_control_plane(node):
        # Its control plane is being upgraded, which takes a slot and no cordon.
        record = dataclasses.replace(record, phase=MAINTAINING)
    if record is None or record.run not in live:
        return standing.Sighting(uid_of(node), record)
    phase = WAITING if record.phase == ADMITTING else record.phase
    return standing.Sighting(uid_of(node), record, waits.awaited(live[record.run], node, phase))


def _is_fresh(lease: Object, now: float) -> bool:
    """By this machine's clock, which will do for a display. Whatever acts on a run's death watches its Lease."""
    renewed = parse_timestamp(lease["spec"]["renewTime"]).timestamp()
    return now - renewed < float(dig(lease, "spec", "leaseDurationSeconds") or runs.DEFAULT_SILENCE)


def _metadata(node: Object) -> Object:
    return {"metadata": {**node["metadata"], "managedFields": None}}
