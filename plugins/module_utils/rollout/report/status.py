"""A rollout as the cluster's records have it: in a few lines, and as a report."""

from __future__ import annotations

from collections.abc import Mapping

from ...core.objects import Object, parse_timestamp
from ...core.prose import duration, some
from ...drain.rules.availability import summed_up
from ...state.figures import figures_by_node
from ...state.journal import ABANDONED, DONE, NOT_STARTED, PAUSED, RUNNING, SKIPPED, Journal
from ...state.record import FAILED, IN_FLIGHT, PARKED, VERSION
from ..rules.standing import COMPLETE, PENDING, UNDER_WAY, Place
from .summary import OUTCOMES

_LISTED = 10


def status_lines(rollout: Object, now: float) -> list[str]:
    state, kinds = rollout["state"], (DONE, SKIPPED, PARKED, FAILED, UNDER_WAY, PENDING)
    counts = [f"{len(rollout[kind])} {kind.replace('_', ' ')}" for kind in kinds if rollout[kind] or kind == DONE]
    when = f"since {rollout['finished']}" if rollout["finished"] else f"begun {rollout['began']}"
    lines = []
    for node in rollout[UNDER_WAY]:
        lasted = duration(max(0, now - parse_timestamp(node["since"]).timestamp()))
        lines.append(": ".join(filter(None, (node["node"], f"{node['phase']} for {lasted}", node["waiting_for"]))))
    if state != COMPLETE:
        lines += [f"{kind}: {some(rollout[kind], _LISTED)}" for kind in (SKIPPED, PARKED, PENDING) if rollout[kind]]
    if rollout[PENDING] and rollout["waiting_for"] and state != ABANDONED:
        lines.append(
            f"{'The next node is' if rollout['live'] else 'The last run ended because'} {rollout['waiting_for']}"
        )
    for name, error in list(rollout["errors"].items())[:_LISTED]:
        lines += f"failed: {name}: {error}".removesuffix(": ").splitlines()
    if state == PAUSED:
        lines.append(
            f"To go on, run steer_rollout.yml with -e rollout_state={RUNNING} -e drain_batch_name={rollout['key']}"
        )
    if not (rollout["finished"] or rollout["live"]):
        command = f": {rollout['command']}" if rollout["command"] else " its command again."
        lines.append(f"To carry on, {'fix what failed, and ' if rollout[FAILED] else ''}run{command}")
    return [f"Rollout {rollout['name']} is {state}, {when}: {', '.join(counts)}.", *(f"  {line}" for line in lines)]


def build(rollout: Object, placed: Mapping[str, Place], cluster: Object, now: float) -> Object:
    """Like the report of a run, for all the rollout's runs. The cluster keeps no account of pods, waits and retries."""
    began = parse_timestamp(rollout["began"]).timestamp()
    finished = parse_timestamp(rollout["finished"] or rollout["began"]).timestamp()
    latest = max([began, finished, *(moment for place in placed.values() for moment in place.times.values())])
    ended = max(now, latest) if rollout["live"] else latest
    nodes: list[Object] = [
        {
            "name": name,
            "outcome": NOT_STARTED if place.outcome == PENDING else place.outcome,
            "detail": place.detail or (place.record.phase if place.outcome == UNDER_WAY and place.record else ""),
            "phases": _phases(place.times, began, ended),
            "evicted": [],
            "waited_for": {},
            "retries": {},
        }
        for name, place in placed.items()
    ]
    outcomes = (*OUTCOMES, UNDER_WAY)
    return {
        "version": VERSION,
        "rollout": rollout["key"],
        "state": rollout["state"],
        "cluster": cluster,
        "began": rollout["began"],
        "seconds": round(ended - began, 2),
        "max_unavailable": rollout["max_unavailable"],
        "blockers": [],
        "summary": {outcome: [node["name"] for node in nodes if node["outcome"] == outcome] for outcome in outcomes},
        "nodes": nodes,
    }


def workloads(journal: Journal) -> Object:
    figures = figures_by_node(journal).values()
    omitted = sum(item["omitted"] for item in figures)
    return {"workloads": summed_up(item["workloads"] for item in figures), "workloads_omitted": omitted}


def _phases(times: Mapping[str, int], began: float, ended: float) -> list[Object]:
    """Within one second, the phases come in their usual order, and an outcome last."""
    marks = sorted(times.items(), key=lambda mark: (mark[1], (*IN_FLIGHT, mark[0]).index(mark[0])))
    ends = [*(moment for phase, moment in marks[1:]), ended]
    return [
        {"phase": phase, "start": max(0, start - began), "seconds": round(end - start, 2)}
        for (phase, start), end in zip(marks, ends)
        if phase in IN_FLIGHT
    ]
