"""Before the first write: read the cluster, and have the rules make a plan of it."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

from ..admission import api_servers, journal
from ..admission.rules.gates import NodeState, slots
from ..admission.rules.go_ahead import LEFT_OUT
from ..admission.rules.relevance import essentials
from ..admission.rules.settings import Membership
from ..core import selectors
from ..core.failure import Failure
from ..core.findings import BLOCKER, Finding
from ..core.objects import Object, dig, labels_of, name_of, uid_of
from ..core.prose import natural, some
from ..drain import workloads
from ..kube.resources import NODES
from ..maintenance.rules.takeover import unfinished_business
from ..nodes.rules import skew
from ..nodes.selection import require_known
from ..preflight.plan import make_plan
from ..preflight.rules.options import PlanRequest
from ..preflight.rules.plan import PreflightResult
from ..state import runs
from ..state.admission_lease import AdmissionLease
from ..state.journal import DONE, Journal
from ..state.record import FAILED, PARKED
from ..task import Task
from . import archive
from .rules import identity, stages
from .rules.options import RolloutOptions
from .rules.plan import NodePlan, Plan, Work

# Of so many nodes, the history has room for the times.
_MOST_IN_DETAIL = 1000


def list_nodes(task: Task, options: Object) -> Object:
    """Every node, with what is needed to find its host, and whether the options choose it."""
    given = RolloutOptions.of(options)
    nodes = sorted(task.client.list(NODES.path(), _summary), key=lambda node: natural(node["name"]))
    known = [node["name"] for node in nodes]
    if given.topology_key and not any(given.topology_key in node["labels"] for node in nodes):
        raise Failure(
            f"topology_key is {given.topology_key!r}, but no node has that label. See: kubectl get nodes --show-labels"
        )
    pool = {node["name"] for node in nodes if selectors.matches(given.selector, node.pop("labels"))}
    if not pool:
        what = f"The selector {given.selector!r} matches" if nodes else "The cluster has"
        raise Failure(f"{what} no node. See: kubectl get nodes --show-labels")
    require_known(given.nodes or [], known)
    if outside := sorted(set(given.nodes or []) - pool):
        raise Failure(
            f"The selector does not match {some(outside)}. It gives the pool, which must hold every named node."
        )
    if unknown := sorted(set(given.ignore_nodes).difference(known)):
        task.warn(f"ignore_nodes has {some(unknown)}, which the cluster does not.")
    chosen = set(given.nodes or pool) - set(given.ignore_nodes)
    return {"nodes": [{**node, "selected": node["name"] in chosen} for node in nodes], "cluster": task.cluster()}


def plan_rollout(
    task: Task,
    options: Object,
    work: Object,
    names: list[str],
    to_recover: Sequence[str] = (),
    finished: Sequence[str] = (),
) -> Object:
    """The `finished` nodes need no work, whatever the journal says."""
    given, asked, client = RolloutOptions.of(options), Work(**work), task.client
    workloads.unavailable(client, given.require_available)
    found = journal.find(client, asked.key) or (archive.recall(client, asked.key) if given.name else None)
    earlier = found if found and (given.name or not found.finished) else None
    if earlier:
        identity.require_not_abandoned(earlier)
    steered = identity.steered_limit(earlier, given.max_unavailable) if earlier else ""
    given.max_unavailable = steered or given.max_unavailable
    claims = AdmissionLease.read(client).ids
    nodes = {name_of(node): node for node in client.list(NODES.path(), essentials)}
    states = {name: NodeState.of(node, claims) for name, node in nodes.items()}
    server = client.get("/version")["gitVersion"]

    chosen = [name for name in names if name in nodes]
    through = [
        name for name in chosen if name in finished or _is_through(nodes[name], states[name], earlier, asked.key)
    ]
    done = [name for name in through if earlier and earlier.outcome_of(nodes[name]) == DONE]
    if earlier and given.name:
        identity.require_same_work(earlier, asked, [skew.kubelet_version(nodes[name]) for name in done])
    if earlier and not given.takeover:
        identity.require_same_files(earlier, asked)
    left_out = [name for name in (earlier.left_out if earlier else ()) if name in chosen and name not in through]
    to_do = sorted(set(chosen).difference(through, left_out), key=natural)
    request = PlanRequest.of(
        {**options, "max_unavailable": given.max_unavailable, "names": to_do, "to_recover": to_recover}
    )
    checked, blocked = _preflight(task, given, request, [states[name] for name in request.names], asked.key)
    order, target = checked.order, given.kubelet_version

    if asked.names.get("tasks") == "kubeadm_upgrade":
        skew.require_kubeadm_path(target, server, list(nodes.values()), set(order))
    rising = {name for name in order if skew.is_worker_upgrade(nodes[name], target)}
    older = api_servers.older_than(client, target, list(nodes.values()), given.ignore_nodes) if rising else {}
    stages.require_upgraded_first(target, older, states, order)
    workers = [name for name in order if not states[name].control_plane]
    passed = sum(not states[name].control_plane for name in done)
    canaries, canary_count = stages.choose_canaries(given.canary, workers, passed, chosen, blocked)
    staged = stages.arrange([states[name] for name in order], canaries, checked.own_node, rising if older else ())

    members = [uid_of(nodes[name]) for name, state in states.items() if state.control_plane]
    pool = [state for state in states.values() if selectors.matches(given.selector, state.labels)]
    plan = Plan(
        work=asked,
        cluster={**task.cluster(), "version": server},
        slots=slots(given.max_unavailable, sum(state.name not in given.ignore_nodes for state in pool)),
        nodes=[
            NodePlan(
                name,
                uid_of(nodes[name]),
                stage,
                checked.exclusive.get(name, []),
                checked.pods.get(name, {}),
                states[name].cordoned,
            )
            for name, stage in staged.items()
        ],
        membership=Membership(
            asked.key, asked.command, canary_count, canaries, members, is_large=len(chosen) > _MOST_IN_DETAIL
        ),
        through=through,
        blocked={**blocked, **dict.fromkeys(left_out, LEFT_OUT)},
        blockers=list(map(str, checked.blockers)),
        warnings=list(map(str, checked.warnings)),
        history=identity.history_of(earlier, asked, len(through), steered) if earlier else [],
        stop=found.stop if found else "",
    )
    return {"plan": dataclasses.asdict(plan)}


def _preflight(
    task: Task, options: RolloutOptions, request: PlanRequest, nodes: Sequence[NodeState], key: str
) -> tuple[PreflightResult, dict[str, str]]:
    """Also returns the nodes that skip_blocked leaves out, each with the blocker that is the reason."""
    checked = make_plan(task.client, request)
    checked.findings.extend(() if options.takeover else _left_by_others(task, nodes, key))
    names = set(request.names)
    blocked = {name: str(finding) for finding in checked.blockers for name in finding.nodes if name in names}
    if not (options.skip_blocked and blocked):
        return checked, {}
    rest = [name for name in request.names if name not in blocked]
    return make_plan(task.client, dataclasses.replace(request, names=rest)), blocked


def _left_by_others(task: Task, nodes: Sequence[NodeState], key: str) -> list[Finding]:
    """A run that may be alive is waited for, and judged at the node's turn."""
    way_out = "Run that command again, or set takeover to do only this one's tasks there"
    return [
        Finding(BLOCKER, "unfinished", f"Node/{node.name}", [node.name], why, way_out)
        for node in nodes
        if (record := node.record) and (why := unfinished_business(record, key, ""))
        if record.phase in (FAILED, PARKED) or runs.Observer(task.client).liveness(record) != runs.UNDECIDED
    ]


def _is_through(node: Object, state: NodeState, earlier: Journal | None, key: str) -> bool:
    """A record that is left must go first: a second run may have been killed just as it found the node done."""
    return earlier is not None and earlier.is_through(node) and not (state.record and state.record.rollout == key)


def _summary(node: Object) -> Object:
    addresses = dig(node, "status", "addresses") or []
    return {
        "name": name_of(node),
        "labels": labels_of(node),
        "addresses": [item["address"] for item in addresses],
        "internal_ip": next((item["address"] for item in addresses if item["type"] == "InternalIP"), ""),
    }
