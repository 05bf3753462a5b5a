"""Start a pod's successor before the pod is evicted: read what `rules/surge.py` asks for, and make its moves."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from functools import partial

from ..core import selectors
from ..core.objects import Object, dig, group_by, labels_of, name_of, namespace_of, pick, uid_of
from ..core.pods import is_live
from ..kube.client import Client, parallel_map
from ..kube.deadline import Deadline
from ..kube.resources import ENDPOINT_SLICES, NODES, PODS
from ..kube.watch import Informer, Watch
from ..scheduling import slim
from ..scheduling.pod_index import PodIndex, workload_of
from ..state.released import is_released
from .deployments import SELECTING, SurgeReader, find_deployment, selections_in
from .ready_times import ReadyTimes
from .release import put_back, release
from .rules.budget import Pdb
from .rules.options import DrainOptions
from .rules.surge import (
    EVICT,
    PUT_BACK,
    QUEUED,
    RELEASE,
    WAIT,
    Move,
    Situation,
    first_move,
    is_of_deployment,
    next_move,
)
from .rules.surge_refusals import why_no_surge

_REREAD = 3.0
_SERVICE = "kubernetes.io/service-name"
_KEPT_BY_KUBERNETES = "endpointslice.kubernetes.io/managed-by=endpointslice-controller.k8s.io"


class Surge:
    """Without the option, it still sees through the pods that an earlier drain has released."""

    def __init__(
        self, client: Client, watch: Watch, names: Collection[str], options: DrainOptions, pdbs: Iterable[Object]
    ) -> None:
        self._client = client
        self._watch = watch
        self._names = names
        self._options = options
        self._pdbs = () if options.disable_eviction else pdbs
        self._reader = SurgeReader(client)
        # By namespace.
        self._pods: dict[str, Informer] = {}
        self._slices: dict[str, Informer] = {}
        self._deployments: dict[str, Object | None] = {}
        self._cordoned: set[str] = set()
        self._reread = Deadline(0)
        self._ready_times = ReadyTimes()
        self._made: dict[str, tuple[str, str]] = {}
        # By UID, the latest move of each pod that it has had a say in.
        self.moves: dict[str, Move] = {}

    def forecast(self, leaving: Sequence[Object]) -> list[Object]:
        """The pods that would be replaced first, as things stand."""
        pods = list(filter(self._concerns, leaving))
        self._read(pods)
        moves = self._decide(pods, (), is_patient=False)
        return [pod for pod in pods if is_released(pod) or moves[uid_of(pod)] in (Move(RELEASE), QUEUED)]

    def advance(self, leaving: Sequence[Object], came_back: Collection[str], deadline: Deadline) -> list[Object]:
        """Release and put back what is due, and return those of `leaving` that may be evicted now."""
        pods = list(filter(self._concerns, leaving))
        decide = partial(self._decide, pods, came_back, deadline.elapsed < deadline.remaining)
        is_stale = self._reread.passed or any(workload_of(pod) not in self._deployments for pod in pods)
        # No move rests on an old read. Of two drains that each rely on the other's pod, one sees the other's cordon.
        if due := pods if is_stale else self._due(pods, decide()):
            self._read(due)
        if is_stale:
            self._reread = Deadline(_REREAD)
        moves = decide()
        self.moves.update(moves)
        due = self._due(pods, moves)
        parallel_map(partial(self._make, may_release=not deadline.passed), due)
        cleared = [self._as_decided(pod) for pod in pods if moves[uid_of(pod)].action == EVICT]
        return [pod for pod in leaving if uid_of(pod) not in moves] + cleared

    def _concerns(self, pod: Object) -> bool:
        return is_live(pod) and (is_released(pod) or (self._options.surge and is_of_deployment(pod)))

    def _due(self, pods: Iterable[Object], moves: dict[str, Move]) -> list[Object]:
        """Those whose move is news."""
        acting = (pod for pod in pods if moves[uid_of(pod)].action != WAIT)
        return [pod for pod in acting if self._made.get(uid_of(pod)) != self._stamp(pod, moves[uid_of(pod)])]

    def _make(self, pod: Object, may_release: bool) -> None:
        move = self.moves[uid_of(pod)]
        self._made[uid_of(pod)] = self._stamp(pod, move)
        if move.action == RELEASE and may_release:
            release(self._client, pod)
        elif move.action == PUT_BACK:
            put_back(self._client, pod)

    def _stamp(self, pod: Object, move: Move) -> tuple[str, str]:
        return move.action, self._as_decided(pod)["metadata"]["resourceVersion"]

    def _as_decided(self, pod: Object) -> Object:
        """The pod in the same stream as its peers, which alone shows their changes in order."""
        return self._pods[namespace_of(pod)].objects.get(uid_of(pod), pod)

    def _read(self, pods: Sequence[Object]) -> None:
        for namespace in set(map(namespace_of, pods)) - set(self._pods):
            self._pods[namespace] = self._watch.follow(PODS.path(None, namespace), _slim)
        if workloads := list(set(map(workload_of, pods))):
            found = parallel_map(partial(find_deployment, self._client), workloads)
            self._deployments.update(zip(workloads, found))
            cordoned = self._client.list(NODES.path(), slim.identity, fieldSelector="spec.unschedulable=true")
            self._cordoned = {*self._names, *map(name_of, cordoned)}

    def _decide(self, pods: Sequence[Object], came_back: Collection[str], is_patient: bool) -> dict[str, Move]:
        moves, pdbs = {}, list(self._pdbs)
        wanted = {name: found["spec"]["replicas"] for name, found in self._deployments.items() if found}
        for namespace, local in group_by(namespace_of, pods).items():
            known = self._pods[namespace].objects
            index = PodIndex(pod for pod in known.values() if not is_released(pod))
            near = [pdb for pdb in pdbs if namespace_of(pdb) == namespace]
            # One pod of a Deployment at a time, which any maxSurge but 0 allows.
            busy = {workload_of(pod) for pod in map(self._as_decided, local) if is_released(pod) and is_live(pod)}
            for pod in map(self._as_decided, local):
                workload = workload_of(pod)
                over = (pdb for pdb in near if selectors.selects(pdb["spec"].get("selector"), labels_of(pod)))
                situation = Situation(
                    pod,
                    self._deployments.get(workload),
                    index.workloads.get(workload, []),
                    [Pdb.of(pdb, index, wanted) for pdb in over],
                    self._cordoned,
                    came_back,
                    workload in busy,
                    is_patient,
                )
                if uid_of(pod) not in known or not is_live(pod):
                    move = Move(WAIT, "it has only just come, or is just going")
                elif is_released(pod):
                    move = next_move(situation, partial(self._lacks, situation))
                else:
                    move = first_move(situation, partial(self._refusal, situation, near))
                busy |= {workload} if move.action == RELEASE else set()
                moves[uid_of(pod)] = move
        return moves

    def _refusal(self, situation: Situation, pdbs: Sequence[Object]) -> str:
        selections = [item for resource in SELECTING for item in self._reader.selections(resource)]
        facts = self._reader.facts(situation.deployment, [*selections, *selections_in(pdbs)])
        return why_no_surge(situation.pod, facts, situation.pdbs)

    def _lacks(self, situation: Situation, ready: Object) -> str:
        seconds = dig(situation.deployment, "spec", "minReadySeconds") or 0
        if self._ready_times.seconds(ready) < seconds:
            return f"pod {name_of(ready)} has not been Ready for its minReadySeconds of {seconds}"
        # A Service may select only a leader, which the successor cannot become while the old pod runs.
        served = self._services_of(situation.pod) & self._reader.services_for(ready)
        missing = sorted(served - self._services_of(ready, only_ready=True))
        return f"pod {name_of(ready)} is not yet an endpoint of the Service {missing[0]}" if missing else ""

    def _services_of(self, pod: Object, only_ready: bool = False) -> set[str]:
        namespace = namespace_of(pod)
        if namespace not in self._slices:
            path = ENDPOINT_SLICES.path(None, namespace)
            self._slices[namespace] = self._watch.follow(path, labelSelector=_KEPT_BY_KUBERNETES)
        return {
            labels_of(item).get(_SERVICE, "")
            for item in self._slices[namespace]
            for endpoint in item.get("endpoints") or []
            if dig(endpoint, "targetRef", "uid") == uid_of(pod)
            if not only_ready or dig(endpoint, "conditions", "ready")
        }


def _slim(pod: Object) -> Object:
    """With the whole status, which says why a pod does not start."""
    kept = slim.pod(pod)
    metadata = {**kept["metadata"], **pick(pod["metadata"], "resourceVersion", "creationTimestamp")}
    return {**kept, "metadata": metadata, "status": pod.get("status", {})}
