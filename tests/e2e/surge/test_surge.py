"""A surge in one drain: what it replaces, what it refuses, and how it is undone."""

from tests.e2e import accounts
from tests.e2e.nodes.support import crowd, meanwhile
from tests.e2e.preflight.support import HOST, REQUIRED, asks, found, local_volume, main_container, near
from tests.e2e.recovery.support import recover
from tests.e2e.surge.support import (
    DEPLOYMENTS,
    NEVER_AVAILABLE,
    STRICT,
    application,
    apps,
    drain,
    generations,
    live,
    plan,
    released,
    require_whole,
    steer,
    update,
)
from tests.sandbox import NODES, Fault, is_ready
from tests.sandbox.endpoints import Endpoints, service

TOLERANT = {"tolerations": [{"operator": "Exists"}]}


def test_every_kind_of_pod_that_needs_it_is_replaced_first(cluster):
    def build():
        own = {"labelSelector": {"matchLabels": {"app": "spread"}}, "matchLabelKeys": ["pod-template-hash"]}
        spread = {**own, "topologyKey": HOST, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}
        apart = {"podAntiAffinity": {REQUIRED: [{**own, "topologyKey": HOST}]}}
        application(cluster, "bare")
        # The Service of a leader, which no successor joins while the old pod runs.
        service(cluster.api, "leader", {"role": "leader"})
        [leader] = live(cluster, "bare")
        cluster.api.patch(f"/api/v1/namespaces/default/pods/{leader}", {"metadata": {"labels": {"role": "leader"}}})
        application(cluster, "whole", budget={"minAvailable": "100%"})
        application(cluster, "pair", 2)
        application(cluster, "three", 3, budget={"minAvailable": 3})
        application(cluster, "spread", budget=STRICT, spec={"topologySpreadConstraints": [spread], "affinity": apart})
        application(cluster, "port", spec=main_container(ports=[{"containerPort": 80, "hostPort": 80}]))
        application(cluster, "roomy", 3, budget={"maxUnavailable": 1})

    crowd(cluster, build, others=2)
    before, needy = generations(cluster), ["bare", "pair", "port", "spread", "three", "whole"]

    hints = {item["object"]: item["way_out"] for item in plan(cluster)["findings"]}
    foreseen = plan(cluster, surge=True)
    preview = drain(cluster, check=True)
    assert all("set surge" in hints[name] for name in ("Deployment/default/bare", "PodDisruptionBudget/default/three"))
    assert found(foreseen, "blocker") == []
    assert found(foreseen, "warning") == [("will_surge", f"Deployment/default/{name}", ["worker-1"]) for name in needy]
    assert (sorted(set(apps(preview["surged"]))), cluster.audit.writes()) == (needy, [])

    with Endpoints(cluster.api) as endpoints, cluster.watcher() as watcher:
        result = drain(cluster)

    assert (list(endpoints.seconds_without), watcher.below_budget, result["warnings"]) == (["leader"], {}, [])
    assert apps(result["surged"]) == ["bare", "pair", "port", "spread", "three", "three", "three", "whole"]
    assert (cluster.scene.pods_on("worker-1"), generations(cluster)) == ([], before)
    assert {request.resource for request in cluster.audit.writes()} == {"nodes", "pods", "pods/eviction"}
    assert not drain(cluster)["changed"]
    require_whole(cluster)


def test_what_must_be_one_is_never_two(cluster):
    def build():
        cluster.scene.statefulset("db")
        application(cluster, "recreate", change={"strategy": {"type": "Recreate", "rollingUpdate": None}})
        application(cluster, "paused", budget=STRICT, change={"paused": True})
        application(cluster, "disk", spec=local_volume(cluster, "data", "elsewhere", operator="NotIn"))
        application(cluster, "canary")
        [pod] = live(cluster, "canary").values()
        service(cluster.api, "revision", pod["metadata"]["labels"])
        application(cluster, "chart")
        cluster.scene.daemonset("chart", spec={"nodeSelector": {"nowhere": "yes"}}, wait=False)

    crowd(cluster, build)
    cluster.scene.wait_ready()

    findings = plan(cluster, surge=True)["findings"]
    result = drain(cluster, timeout=8, fails=True)

    assert {
        item["object"]: item["message"].partition("because ")[2] for item in findings if "surge" in item["kind"]
    } == {
        "StatefulSet/default/db": "it is a StatefulSet, and only a Deployment can",
        "Deployment/default/recreate": "its strategy is Recreate",
        "Deployment/default/paused": "it is paused",
        "Deployment/default/disk": "its volume data is ReadWriteOnce",
        "Deployment/default/chart": "DaemonSet default/chart selects it too, and would adopt it once it is released",
        "Deployment/default/canary": "Service default/revision selects by the label pod-template-hash",
    }
    assert [item["object"] for item in findings if item["severity"] == "blocker"] == [
        "PodDisruptionBudget/default/paused"
    ]
    assert not any("set surge" in item["way_out"] for item in plan(cluster)["findings"])
    assert "and it cannot surge, because it is paused" in result["msg"]
    assert set(apps(result["evicted"])) == {"canary", "chart", "db", "disk", "recreate"}
    assert len(result["warnings"]) == sum(app != "db" for app in apps(result["evicted"]))
    assert not [request for request in cluster.audit.writes() if request.resource == "pods"]


def test_a_webhook_that_refuses_the_release_is_quoted_with_the_way_out(cluster):
    crowd(cluster, lambda: application(cluster, "web"))

    with cluster.proxy() as proxy:
        proxy.add(Fault("PATCH", "/pods/", status=400, message="a webhook says no", times=None))
        message = drain(proxy, fails=True)["msg"]

    assert "a webhook says no" in message and "or drain without surge" in message
    require_whole(cluster)


def test_where_no_successor_can_serve_the_old_pod_stays_and_the_failure_says_why(cluster):
    cluster.scene.nodes(["worker-1"], labels={"zone": "a", "first": "yes"})
    application(cluster, "large", spec=asks(cpu="10"), budget=STRICT)
    application(cluster, "zoned", spec=near("zoned", key="zone"))
    application(cluster, "clingy", budget=STRICT, spec={**TOLERANT, "nodeSelector": {"first": "yes"}})
    # Its successor is Ready at the undo, and the ReplicaSet would rather delete one of the two that share a node.
    application(cluster, "slow", 2, budget=STRICT, change=NEVER_AVAILABLE)
    cluster.scene.deployment("limited", namespace="small")
    quota = {"metadata": {"name": "one"}, "spec": {"hard": {"pods": "1"}}}
    cluster.api.create("/api/v1/namespaces/small/resourcequotas", quota)
    cluster.wait_until(lambda: cluster.api.get("/api/v1/namespaces/small/resourcequotas/one")["status"], "the quota")
    cluster.scene.nodes(["worker-2"], labels={"zone": "a"}, capacity={"cpu": "4"})
    before = {name: pod["metadata"] for name, pod in live(cluster).items()}

    warnings = found(plan(cluster, surge=True), "warning")
    with Endpoints(cluster.api) as endpoints:
        result = drain(cluster, timeout=15, fails=True)
        cluster.wait_until(lambda: live(cluster).keys() == before.keys(), "the successors to be deleted")

    assert [name.rpartition("/")[2] for kind, name, _nodes in warnings if kind == "nowhere_to_go"] == [
        "clingy",
        "large",
        "zoned",
    ]
    for cause in (
        "Insufficient cpu",
        "anti-affinity",
        "exceeded quota",
        "despite the cordon",
        "minReadySeconds of 3600",
    ):
        assert cause in result["msg"]
    assert (result["msg"].count("back in its ReplicaSet"), result["evicted"], endpoints.seconds_without) == (5, [], {})
    for name, pod in live(cluster).items():
        assert all(
            pod["metadata"].get(key) == before[name].get(key) for key in ("labels", "ownerReferences", "annotations")
        )


def test_the_deployment_changes_while_its_pod_is_released(cluster):
    names = ["deleted", "rolled", "zeroed"]
    first = {"nodeSelector": {HOST: "worker-1"}}
    crowd(cluster, lambda: [application(cluster, name, budget={"minAvailable": 1}, spec=first) for name in names])

    with Endpoints(cluster.api) as endpoints, meanwhile(drain, cluster) as running:
        cluster.wait_until(lambda: released(cluster) == names, "the releases")
        cluster.api.delete(f"{DEPLOYMENTS}/deleted")
        update(cluster, "zeroed", {"replicas": 0})
        update(cluster, "rolled", {"template": {"spec": {"nodeSelector": None}}})
        result = running.result()
        cluster.wait_until(lambda: not any(map(endpoints.now().get, ("deleted", "zeroed"))), "their endpoints to go")

    assert "rolled" in apps(result["surged"])
    assert endpoints.seconds_without.keys() == {"deleted", "zeroed"}
    cluster.wait_until(
        lambda: [pod["metadata"]["labels"]["app"] for pod in live(cluster).values()] == ["rolled"], "one"
    )
    require_whole(cluster)


def test_a_successor_must_be_an_endpoint_and_on_a_node_that_stays(cluster):
    crowd(cluster, lambda: application(cluster, "web"))
    cluster.set_timing(start=3600)
    [old] = live(cluster)
    lines = []

    with Endpoints(cluster.api) as endpoints, meanwhile(drain, cluster, lines=lines) as running:
        [new] = cluster.wait_until(lambda: [pod["metadata"]["name"] for pod in cluster.scene.pods_on("worker-2")], "it")
        steer(cluster, new, behaviour="unplayed")
        ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
        cluster.api.patch(f"/api/v1/namespaces/default/pods/{new}/status", {"status": ready})

        def is_kept_for_a_while():
            said = len(lines)
            cluster.wait_until(lambda: len(lines) > said or running.done(), "the drain to go on waiting")
            return old in live(cluster)

        assert is_kept_for_a_while()
        cluster.api.patch(f"{NODES}/worker-2", {"spec": {"unschedulable": True}})
        cluster.api.patch(f"/api/v1/namespaces/default/pods/{new}/status", {"status": {"podIP": "198.18.0.1"}})
        assert is_kept_for_a_while()
        cluster.api.patch(f"{NODES}/worker-2", {"spec": {"unschedulable": None}})
        running.result()

    assert any("waiting for a successor in Deployment default/web" in line for line in lines)
    assert (list(live(cluster)), endpoints.seconds_without) == ([new], {})


def test_two_drains_at_once_do_not_rely_on_each_others_pods(cluster):
    cluster.scene.nodes(2)
    application(cluster, "plain", 2, spec=near("plain"))
    application(cluster, "strict", 2, spec=near("strict"), budget=STRICT)
    cluster.scene.nodes(["worker-3", "worker-4"])
    cluster.set_timing(start=1)
    second = meanwhile(drain, cluster, names=["worker-2"])

    with Endpoints(cluster.api) as endpoints, cluster.watcher() as watcher, second as other:
        drain(cluster)
        other.result()

    assert (endpoints.seconds_without, watcher.below_budget) == ({}, {})
    require_whole(cluster)


def test_a_pod_that_is_put_back_just_before_its_eviction_is_not_evicted(cluster):
    crowd(cluster, lambda: application(cluster, "web"))

    with Endpoints(cluster.api) as endpoints, cluster.proxy() as proxy:
        lost = proxy.add(Fault("PATCH", "/pods/", reset="after"))
        race = proxy.add(Fault("POST", "/eviction", before=lambda request: recover(cluster)))
        drain(proxy)

    assert (lost.hits, race.hits, endpoints.seconds_without) == (1, 1, {})
    assert [request.status for request in proxy.requests if "/eviction" in request.path] == [409, 201]
    require_whole(cluster)


def test_a_successor_that_comes_back_to_the_node_stays_there(cluster):
    cluster.scene.nodes(1)
    application(cluster, "operator", spec=TOLERANT)

    with Endpoints(cluster.api) as endpoints:
        result = drain(cluster)

    assert (apps(result["surged"]), apps(result["staying"])) == ([], ["operator"])
    assert "was put on the same node" in result["warnings"][0]
    assert (endpoints.seconds_without, drain(cluster)["changed"]) == ({}, False)
    assert all(map(is_ready, live(cluster).values()))


def test_without_its_manifest_the_account_is_told_before_the_first_write(cluster):
    crowd(cluster, lambda: application(cluster, "web"))
    cluster.api.delete("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/clusterops-upgrade-surge")
    cluster.wait_until(lambda: not accounts.may(cluster, accounts.ROLLOUT, "patch", "pods"), "the authorizer")

    assert "may not:\n  patch pods\n" in drain(cluster, fails=True)["msg"]
    assert found(plan(cluster, surge=True), "blocker") == [("permission", "Permission/patch pods", [])]
    assert not cluster.audit.writes()
