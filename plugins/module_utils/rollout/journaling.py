"""Open a rollout's journal, and close it."""

from __future__ import annotations

import contextlib
import dataclasses
import time
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone

from ..admission import journal
from ..admission.rules.settings import Membership, Run
from ..core.failure import Failure
from ..core.objects import Object, annotations_of, dig, name_of, timestamp
from ..kube.errors import Conflict, NotFound, Transient
from ..kube.resources import CONFIG_MAPS, LEASES, NODES
from ..maintenance.driver import fail_lost_hosts
from ..state import history, runs, store
from ..state.journal import ABANDONED, RUNNING, STOPPED, Agenda, Journal, about_text
from ..state.record import ADMITTING, ANNOTATION, FAILED, IN_FLIGHT, LABEL, Record, UnreadableRecord, compact, record_of
from ..task import Task
from . import archive
from .rules.identity import require_not_abandoned, steered_limit
from .rules.plan import Work

# Only for tidying up after runs that were killed along with their heartbeat; nothing is decided by it.
_FORGOTTEN_AFTER = timedelta(days=1)
_BETWEEN_LOOKS = 0.5


def open_rollout(
    task: Task,
    name: str,
    work: Object,
    run: str,
    agenda: Object | None = None,
    lease: Object | None = None,
    seen_stop: str = "",
) -> Object:
    """Carry on with the journal that is there, unless it is that of a finished rollout without a name."""
    asked, client = Work(**work), task.client
    current = {"digest": asked.digest, "work": asked.names, "paths": asked.paths}
    intended = Agenda(run=run, **(agenda or {}))
    this_run: Object = {"agenda": compact(dataclasses.asdict(intended))}
    new = {"about": about_text({"name": name, "began": timestamp(), **current}), "control": RUNNING, **this_run}

    def attempt() -> Journal:
        found = journal.find(client, asked.key)
        if found is None:
            metadata = {"name": f"rollout-{asked.key}", "labels": {store.KIND_LABEL: "rollout"}}
            archived = archive.recall(client, asked.key) if name else None
            created = {"metadata": metadata, "data": archived.data if archived else new}
            found = Journal(store.create(client, CONFIG_MAPS, created))
            if not archived:
                history.begin(client, found, is_afresh=True)
                return found
        if name:
            require_not_abandoned(found)
        if found.stop and (found.abandoned or not found.completed):
            _require_stop_served(task, found, run, seen_stop)
        begins_anew = bool(found.finished) and not name
        history.begin(client, found, is_afresh=begins_anew)
        if begins_anew:
            return journal.swap(client, found, {**dict.fromkeys(found.data), **new})
        data = {"about": about_text({**found.about, **current}), "completed": None, "ended": None, **this_run}
        data["control"] = RUNNING if found.completed or found.control == STOPPED else found.control
        data["max_unavailable"] = steered_limit(found, intended.max_unavailable) or None
        return journal.swap(client, found, data)

    if lease:
        # So that the rollout is seen to be running before its first node starts.
        runs.announce(client, run, **lease)
    # A finished journal may be tidied away meanwhile.
    opened = client.retry(attempt, on=(Conflict, Transient, NotFound))
    return {"earlier_runs": sorted({entry.run for entry in opened.entries.values() if entry.outcome == FAILED} - {run})}


def _require_stop_served(task: Task, found: Journal, run: str, seen_stop: str) -> None:
    """Opening lifts a stop, or forgets an abandonment. So it must be older than this run, and have ended all others."""
    refusal = f"No node was started, because the rollout {found.key} was {ABANDONED if found.abandoned else STOPPED}"
    way_out = f"the same command {'begins a new rollout' if found.abandoned else 'carries on'}."
    if found.stop != seen_stop:
        raise Failure(f"{refusal} while this run was preparing. If that was not meant for it, {way_out}")
    records = _records(task.client.list(NODES.path(), labelSelector=LABEL))
    working = [record for record in records if record.rollout == found.key and record.phase in (ADMITTING, *IN_FLIGHT)]
    latest = Record(ADMITTING, run=found.agenda.run, heartbeat=True)
    others, observer = (
        [record for record in (latest, *working) if record.run not in (run, "")],
        runs.Observer(task.client),
    )
    while (seen := set(map(observer.liveness, others))) & {runs.LIVE, runs.UNDECIDED}:
        if runs.LIVE in seen:
            raise Failure(f"{refusal}, and its run is still finishing. Once that has ended, {way_out}")
        task.progress("Listening for the heartbeat of the rollout's last run")
        time.sleep(_BETWEEN_LOOKS)


def close_rollout(
    task: Task, key: str, run: Object, is_complete: bool, why: str = "", has_opened: bool = True
) -> Object:
    """`why` it ends before it is complete. Returns the `control` that steering has left it with."""
    if not (found := journal.find(task.client, key)):
        return {"control": RUNNING}
    fail_lost_hosts(task, Run(**run), Membership(key))
    if not found.finished:
        journal.write(task.client, key, {"completed": timestamp()} if is_complete else {"ended": why})
        # It could be steered until that write.
        found, has_opened = journal.find(task.client, key) or found, True
    nodes = task.client.list(NODES.path(), labelSelector=LABEL)
    _tidy_leases(task, run["id"], "".join(annotations_of(node).get(ANNOTATION, "") for node in nodes))
    archive.tidy(task, rollouts_on(nodes))
    # A run with no node to do may find the finished journal of an earlier rollout.
    return {"control": (ABANDONED if found.abandoned else found.control) if has_opened else RUNNING}


def rollouts_on(nodes: Iterable[Object]) -> set[str]:
    """The keys that these nodes' records name."""
    return {record.rollout for record in _records(nodes)}


def _records(nodes: Iterable[Object]) -> Iterator[Record]:
    for node in nodes:
        with contextlib.suppress(UnreadableRecord):
            if record := record_of(node):
                yield record


def beat(task: Task, run: Object, is_over: bool) -> Object:
    """Let others see that the run lives; or that it is over, and which nodes' hosts it had lost."""
    if is_over:
        fail_lost_hosts(task, Run(**run), Membership())
        runs.retire(task.client, run["id"])
    else:
        runs.beat(task.client, run["id"])
    return {}


def _tidy_leases(task: Task, own_run: str, records: str) -> None:
    """Remove the Leases of runs that no record names: our own, and those that nobody has renewed for long."""
    leases = task.client.list(LEASES.path(None, store.NAMESPACE), labelSelector=f"{store.KIND_LABEL}=run")
    long_ago = f"{datetime.now(timezone.utc) - _FORGOTTEN_AFTER:%Y-%m-%dT%H:%M:%S}"
    for lease in leases:
        run = name_of(lease).removeprefix("run-")
        if run not in records and (run == own_run or (dig(lease, "spec", "renewTime") or "") < long_ago):
            runs.retire(task.client, run)
