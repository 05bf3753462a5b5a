"""Work that finishes first, the load balancer's label, and what the workloads lived through."""

import pytest

from ansible_collections.clusterops.upgrade.plugins.modules import internal
from tests.e2e.calling import caller
from tests.e2e.maintaining import open_rollout
from tests.e2e.nodes.support import cordon_by_hand, crowd, drain, finish, meanwhile, pods, record, start, uncordon
from tests.e2e.preflight.support import found, plan, pods_of
from tests.sandbox import NODES

EXCLUDED = "node.kubernetes.io/exclude-from-external-load-balancers"
SLOW = {"metadata": {"annotations": {"sandbox.clusterops.io/start-seconds": "12"}}}
WAITING = {"wait_for_jobs": True, "wait_for_pods": "app=render", "wait_for_protected": True}


def label(cluster, name="worker-1"):
    return cluster.scene.node(name)["metadata"]["labels"].get(EXCLUDED)


def test_work_finishes_on_the_cordoned_node_while_the_others_move(cluster):
    once = {"restartPolicy": "Never"}

    def build():
        cluster.scene.job("backup")
        cluster.scene.pod("render", "worker-1", spec=once)
        marked = {"annotations": {"karpenter.sh/do-not-disrupt": "true"}}
        cluster.scene.pod("training", "worker-1", spec=once, metadata=marked)
        cluster.scene.deployment("web", 2)
        cluster.scene.wait_ready()

    crowd(cluster, build)
    working = [pod["metadata"]["name"] for app in ("backup", "render", "training") for pod in pods_of(cluster, app)]

    assert found(plan(cluster, force=True), "warning") == [
        ("protected_pod", "Pod/default/training", ["worker-1"]),
        ("running_job", "Job/default/backup", ["worker-1"]),
    ]
    assert plan(cluster, **WAITING)["findings"] == []

    early = drain(cluster, timeout=1, fails=True, **WAITING)
    assert all(f"{option} leaves it running" in early["msg"] for option in WAITING)
    assert len(early["evicted"]) >= 2 and {name[:3] for name in pods(early["evicted"])} == {"web"}

    with meanwhile(drain, cluster, **WAITING) as running:
        for name in working:
            cluster.scene.steer(f"/api/v1/namespaces/default/pods/{name}", {"behaviour": "succeed"})
        running.result()
    job = "/apis/batch/v1/namespaces/default/jobs/backup"
    assert cluster.wait_until(lambda: cluster.api.get(job)["status"].get("succeeded"), "the Job") == 1


@pytest.mark.parametrize(("out", "back"), [(start, finish), (drain, lambda at: uncordon(at, names=["worker-1"]))])
def test_the_node_leaves_the_load_balancers_first_and_returns_as_it_was(cluster, out, back):
    crowd(cluster, lambda: cluster.scene.deployment("web"))

    out(cluster, deregister_delay=3600, check=True)
    with cluster.proxy() as proxy:
        out(proxy, deregister_delay=2)
    labelled = next(item.at for item in proxy.requests if b"load-balancers" in item.body)
    assert next(item.at for item in proxy.requests if "/eviction" in item.path) - labelled >= 2
    assert (label(cluster), out(cluster, deregister_delay=3600)["changed"]) == ("true", False)
    back(cluster)
    assert label(cluster) is None

    cordon_by_hand(cluster, "worker-1")
    out(cluster, deregister_delay=0.1)
    assert label(cluster) == "true"
    back(cluster)
    assert (label(cluster), cluster.scene.cordoned(), record(cluster)) == (None, ["worker-1"], {})

    cluster.api.patch(f"{NODES}/worker-1", {"metadata": {"labels": {EXCLUDED: ""}}})
    out(cluster, deregister_delay=0.1)
    back(cluster)
    assert label(cluster) == ""


def test_a_node_that_is_given_back_returns_to_the_load_balancers(cluster):
    crowd(cluster, lambda: cluster.scene.deployment("web", budget={"minAvailable": 1}))

    assert "was uncordoned again" in start(cluster, deregister_delay=0.1, timeout=0, fails=True)["msg"]
    assert label(cluster) is None


def test_the_report_says_what_each_workload_lived_through(cluster):
    def build():
        cluster.scene.deployment("guarded", 3, budget={"maxUnavailable": 1})
        cluster.scene.statefulset("db")

    crowd(cluster, build)
    rollout = open_rollout(cluster)
    cluster.api.patch(
        "/apis/apps/v1/namespaces/default/statefulsets/db",
        {"spec": {"updateStrategy": {"type": "OnDelete", "rollingUpdate": None}, "template": SLOW}},
    )
    cluster.scene.wait_ready()

    start(cluster, rollout=rollout)
    finish(cluster, rollout=rollout)

    db, guarded = caller(internal.OPERATION)(cluster, call="status", arguments={"with_report": True})["report"][
        "workloads"
    ]
    assert guarded == {"name": "Deployment/default/guarded", "lowest_ready": 2, "seconds_down": 0}
    assert (db["name"], db["lowest_ready"]) == ("StatefulSet/default/db", 0)
    assert 3 <= db["seconds_down"] < 60
