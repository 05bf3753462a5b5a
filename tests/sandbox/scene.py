"""Put nodes and workloads into a sandbox, and steer them."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from plugins.module_utils.rehearsal.stage.api import NODES, Api, Object
from plugins.module_utils.rehearsal.stage.kubelets.reports import node_ready
from plugins.module_utils.rehearsal.stage.waiting import wait_until

from .objects import PREFIX, condition, covers, is_cordoned, is_ready, key_of, steering

HOSTNAME = "kubernetes.io/hostname"
_DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
_CAPACITY = {"cpu": "16", "memory": "64Gi", "pods": "110"}


class Scene:
    """Builders return once what they made is ready, unless `wait=False`. Namespaces are made as needed.

    For workloads, `spec` is laid over the pod's spec, `labels` over `app: <name>`, and `play` holds the annotations
    that steer the simulated kubelet, without their prefix, as in `play={"behaviour": "crash-loop"}`.
    """

    def __init__(self, api: Api) -> None:
        self._api = api
        self._version = api.get("/version")["gitVersion"]

    def nodes(
        self,
        names: int | Sequence[str],
        *,
        prefix: str = "worker",
        labels: dict[str, str] | None = None,
        annotations: dict[str, str] | None = None,
        taints: Sequence[Object] = (),
        capacity: dict[str, str] | None = None,
    ) -> list[str]:
        """Add Ready nodes, by name or as `<prefix>-1` and onwards, and return their names."""
        if isinstance(names, int):
            names = [f"{prefix}-{number}" for number in range(1, names + 1)]
        resources = {**_CAPACITY, **(capacity or {})}
        existing = len(self._api.list(NODES))

        def create(number: int, name: str) -> None:
            known = {HOSTNAME: name, "kubernetes.io/os": "linux"}
            address = f"127.1.{number // 250}.{number % 250 + 1}"
            node = {
                "metadata": {"name": name, "labels": {**known, **(labels or {})}, "annotations": annotations},
                "spec": {"taints": list(taints)},
                "status": {
                    "capacity": resources,
                    "allocatable": resources,
                    "conditions": [node_ready("True")],
                    "addresses": [{"type": "InternalIP", "address": address}, {"type": "Hostname", "address": name}],
                    "nodeInfo": {"bootID": str(uuid.uuid4()), "kubeletVersion": self._version},
                },
            }
            self._api.create(NODES, node, fieldManager="kubelet")

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(create, range(existing, existing + len(names)), names))
        return list(names)

    def namespace(self, name: str) -> None:
        if not self._api.find(f"/api/v1/namespaces/{name}"):
            self._api.create("/api/v1/namespaces", {"metadata": {"name": name}})

    def deployment(
        self,
        name: str,
        replicas: int = 1,
        *,
        namespace: str = "default",
        budget: Object | None = None,
        spec: Object | None = None,
        labels: dict[str, str] | None = None,
        play: Object | None = None,
        wait: bool = True,
    ) -> Object:
        """`budget`, such as `{"maxUnavailable": 1}`, adds a PodDisruptionBudget of the same name."""
        if budget is not None:
            self.budget(name, budget, namespace=namespace)
        body = {"replicas": replicas, "template": _template(name, spec, labels, play)}
        return self._workload("deployments", name, namespace, body, wait)

    def daemonset(
        self,
        name: str,
        *,
        namespace: str = "default",
        strategy: str = "RollingUpdate",
        spec: Object | None = None,
        labels: dict[str, str] | None = None,
        play: Object | None = None,
        wait: bool = True,
    ) -> Object:
        body = {"updateStrategy": {"type": strategy}, "template": _template(name, spec, labels, play)}
        return self._workload("daemonsets", name, namespace, body, wait)

    def statefulset(
        self,
        name: str,
        replicas: int = 1,
        *,
        namespace: str = "default",
        disks: Sequence[str] = (),
        spec: Object | None = None,
        wait: bool = True,
    ) -> Object:
        """`disks` names, for each replica, the node that has its local volume."""
        shared = {"accessModes": ["ReadWriteOnce"], "storageClassName": ""}
        for number, node in enumerate(disks):
            term = {"matchExpressions": [{"key": HOSTNAME, "operator": "In", "values": [node]}]}
            place = {"local": {"path": "/data"}, "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}}}
            claim = {"namespace": namespace, "name": f"data-{name}-{number}"}
            volume = {**shared, **place, "capacity": {"storage": "1Gi"}, "claimRef": claim}
            metadata = {"name": f"{namespace}-{name}-{number}"}
            self._api.create("/api/v1/persistentvolumes", {"metadata": metadata, "spec": volume})
        data = {"metadata": {"name": "data"}, "spec": {**shared, "resources": {"requests": {"storage": "1Gi"}}}}
        template = _template(name, spec, None, None)
        body = {"replicas": replicas, "template": template, "volumeClaimTemplates": [data] if disks else []}
        return self._workload("statefulsets", name, namespace, body, wait)

    def job(
        self, name: str, *, namespace: str = "default", spec: Object | None = None, play: Object | None = None
    ) -> None:
        """Its pod runs for good, unless `play` ends it. It does not wait."""
        self.namespace(namespace)
        template = _template(name, {"restartPolicy": "Never", **(spec or {})}, None, play)
        body = {"metadata": {"name": name}, "spec": {"template": template}}
        self._api.create(f"/apis/batch/v1/namespaces/{namespace}/jobs", body)

    def autoscaler(self, deployment: str, least: int, most: int, *, namespace: str = "default") -> None:
        """Add a HorizontalPodAutoscaler. It does not wait."""
        target = {"apiVersion": "apps/v1", "kind": "Deployment", "name": deployment}
        spec = {"scaleTargetRef": target, "minReplicas": least, "maxReplicas": most}
        path = f"/apis/autoscaling/v2/namespaces/{namespace}/horizontalpodautoscalers"
        self._api.create(path, {"metadata": {"name": deployment}, "spec": spec})

    def custom_owner(
        self, api_version: str, kind: str, name: str, *, namespace: str = "default", spec: Object | None = None
    ) -> Object:
        """Add an object of an operator's kind, and return the `metadata` that makes it a pod's controller."""
        self.namespace(namespace)
        group, version = api_version.split("/")
        plural = f"{kind.lower()}s"
        definition = f"{_DEFINITIONS}/{plural}.{group}"
        if not self._api.find(definition):
            schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
            versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
            body = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}}
            metadata = {"name": f"{plural}.{group}"}
            self._api.create(_DEFINITIONS, {"metadata": metadata, "spec": {**body, "versions": versions}})
        path = f"/apis/{api_version}/namespaces/{namespace}/{plural}"
        wait_until(lambda: self._api.find(path), f"the kind {kind} to be served")
        typed = {"apiVersion": api_version, "kind": kind}
        owner = self._api.create(path, {**typed, "metadata": {"name": name}, "spec": spec or {}})
        return {"ownerReferences": [{**typed, "name": name, "uid": owner["metadata"]["uid"], "controller": True}]}

    def pod(
        self,
        name: str,
        node: str | None = None,
        *,
        namespace: str = "default",
        spec: Object | None = None,
        labels: dict[str, str] | None = None,
        metadata: Object | None = None,
        play: Object | None = None,
        wait: bool = True,
    ) -> Object:
        """Add a pod without a controller. `wait` lasts until its kubelet has reported on it, Ready or not."""
        self.namespace(namespace)
        pod = _template(name, {"nodeName": node, **(spec or {})}, labels, play)
        pod["metadata"].update(metadata or {}, name=name)
        path = f"/api/v1/namespaces/{namespace}/pods"
        self._api.create(path, pod)
        if wait:
            wait_until(lambda: condition(self._api.get(f"{path}/{name}"), "Ready"), f"pod {name} to start")
        return self._api.get(f"{path}/{name}")

    def budget(
        self,
        name: str,
        spec: Object,
        *,
        namespace: str = "default",
        app: str | None = None,
        labels: dict[str, str] | None = None,
    ) -> Object:
        """Add a PodDisruptionBudget over the pods of `app`, by default its namesake's. It does not wait."""
        self.namespace(namespace)
        selector = {"matchLabels": {"app": app or name}}
        body = {"metadata": {"name": name, "labels": labels}, "spec": {"selector": selector, **spec}}
        return self._api.create(f"/apis/policy/v1/namespaces/{namespace}/poddisruptionbudgets", body)

    def wait_ready(self, timeout: float = 120) -> None:
        """Wait until every workload is as whole as it can be, and every budget has counted its pods."""

        def ready() -> bool:
            scalers = self._api.list("/apis/autoscaling/v2/horizontalpodautoscalers")
            jobs = self._api.list("/apis/batch/v1/jobs")
            kinds = ("deployments", "daemonsets", "statefulsets")
            workloads = [item for plural in kinds for item in self._api.list(f"/apis/apps/v1/{plural}")]
            return (
                all(item["status"].get("desiredReplicas") for item in scalers)
                and all(item["status"].get("ready") or item["status"].get("succeeded") for item in jobs)
                and all(map(_is_whole, workloads))
                and self._budgets_are_current()
            )

        wait_until(ready, "all workloads to be ready", timeout)

    def node(self, name: str) -> Object:
        return self._api.get(f"{NODES}/{name}")

    def cordoned(self) -> list[str]:
        """The names of the cordoned nodes."""
        return [key_of(node) for node in self._api.list(NODES) if is_cordoned(node)]

    def pod_names_on(self, node: str) -> set[str]:
        """A drain may evict others too: a scheduler that has yet to see the cordon sends successors there."""
        return {pod["metadata"]["name"] for pod in self.pods_on(node)}

    def pods_on(self, node: str) -> list[Object]:
        return self._api.list("/api/v1/pods", fieldSelector=f"spec.nodeName={node}")

    def steer(self, path: str, play: Object) -> None:
        """Set steering annotations on the node or pod at `path`; None removes one."""
        self._api.patch(path, {"metadata": {"annotations": _annotations(play)}})

    def set_node_state(self, name: str, state: str) -> None:
        """Make a node `up`, `not-ready` (Ready=False) or `down` (Ready=Unknown), and wait for it to show."""
        self.steer(f"{NODES}/{name}", {"state": state})
        status = {"up": "True", "not-ready": "False", "down": "Unknown"}[state]
        wait_until(lambda: condition(self.node(name), "Ready")["status"] == status, f"{name} to be {state}")

    def reboot(self, name: str, *, kubelet_version: str | None = None) -> None:
        """Returns once the node is back."""
        self.steer(f"{NODES}/{name}", {"reboot": "requested", "kubelet-version": kubelet_version})
        wait_until(lambda: steering(self.node(name), "reboot") == "done", f"{name} to reboot")

    def _workload(self, plural: str, name: str, namespace: str, spec: Object, wait: bool) -> Object:
        self.namespace(namespace)
        path = f"/apis/apps/v1/namespaces/{namespace}/{plural}"
        selector = {"matchLabels": {"app": name}}
        self._api.create(path, {"metadata": {"name": name}, "spec": {"selector": selector, **spec}})
        if wait:
            wait_until(
                lambda: _is_whole(self._api.get(f"{path}/{name}")) and self._budgets_are_current(),
                f"{plural} {namespace}/{name} to be ready",
            )
        return self._api.get(f"{path}/{name}")

    def _budgets_are_current(self) -> bool:
        budgets = self._api.list("/apis/policy/v1/poddisruptionbudgets")
        pods = [pod for pod in self._api.list("/api/v1/pods") if is_ready(pod)] if budgets else []
        return all(
            _is_observed(budget) and budget["status"]["currentHealthy"] == sum(covers(budget, pod) for pod in pods)
            for budget in budgets
        )


def _annotations(play: Object) -> Object:
    return {PREFIX + key: None if value is None else str(value) for key, value in play.items()}


def _template(name: str, spec: Object | None, labels: dict[str, str] | None, play: Object | None) -> Object:
    return {
        "metadata": {"labels": {"app": name, **(labels or {})}, "annotations": _annotations(play or {})},
        "spec": {"containers": [{"name": "main", "image": "simulated"}], **(spec or {})},
    }


def _is_observed(subject: Object) -> bool:
    return bool(subject["status"].get("observedGeneration") == subject["metadata"]["generation"])


def _is_whole(workload: Object) -> bool:
    status = workload["status"]
    if "replicas" in workload["spec"]:
        wanted, ready = workload["spec"]["replicas"], status.get("readyReplicas", 0)
        if steering(workload["spec"]["template"], "behaviour") == "crash-loop":
            ready = status.get("replicas", 0)
    else:
        wanted, ready = status["desiredNumberScheduled"], status["numberReady"]
    return _is_observed(workload) and ready == wanted
