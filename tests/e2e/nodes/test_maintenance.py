import pytest

from ansible_collections.clusterops.upgrade.plugins.module_utils import task
from ansible_collections.clusterops.upgrade.plugins.module_utils.admission import queueing
from tests.e2e.nodes.support import (
    RECORD,
    cordon,
    cordon_by_hand,
    crowd,
    finish,
    holdup,
    meanwhile,
    phases,
    pods,
    record,
    start,
    uncordon,
    upgrade_job,
)
from tests.sandbox import NODES, Fault

MEMBER = {"node-role.kubernetes.io/control-plane": ""}
APART = {
    "podAntiAffinity": {
        "requiredDuringSchedulingIgnoredDuringExecution": [
            {"labelSelector": {"matchLabels": {"app": "db"}}, "topologyKey": "kubernetes.io/hostname"}
        ]
    }
}


def refusal(cluster, name, **options):
    return start(cluster, name=name, fails=True, **{"admission_timeout": 0, **options})["msg"]


def test_the_way_out_and_back_is_on_record(cluster):
    crowd(cluster, lambda: cluster.scene.deployment("web", 2, play={"start-seconds": 1}))
    there = cluster.scene.pod_names_on("worker-1")

    started = start(cluster, owner="ops", reason="kernel")
    assert started["phase"] == "maintaining" and there <= set(pods(started["evicted"]))
    assert record(cluster).items() >= {"phase": "maintaining", "owner": "ops", "reason": "kernel"}.items()
    assert not start(cluster)["changed"]

    assert finish(cluster)["phase"] == "done"
    assert [pod["status"]["phase"] for pod in cluster.scene.pods_on("worker-2")] == ["Running"] * 2
    assert (cluster.scene.cordoned(), phases(cluster)) == ([], {})
    assert not finish(cluster)["changed"]
    events = cluster.api.list("/api/v1/events", fieldSelector="source=clusterops-upgrade")
    steps = ["Draining", "Maintaining", "Released", "Restoring"]
    assert sorted(event["reason"] for event in events) == [f"Maintenance{step}" for step in steps]


def test_an_earlier_cordon_stays_with_its_record(cluster):
    cluster.scene.nodes(1)
    cordon(cluster, names=["worker-1"], owner="storage")
    before = record(cluster)

    start(cluster)
    assert finish(cluster)["detail"] == "it stays cordoned, by storage"

    assert record(cluster) == before
    assert uncordon(cluster, names=["worker-1"], owner="storage")["left"] == []


def test_a_failed_drain_is_undone_unless_the_cordon_is_to_be_kept(cluster):
    crowd(cluster, lambda: cluster.scene.deployment("db", budget={"minAvailable": 1}))

    assert "was uncordoned again" in start(cluster, timeout=0, fails=True)["msg"]
    assert (cluster.scene.cordoned(), phases(cluster)) == ([], {})

    start(cluster, timeout=0, on_drain_timeout="keep_cordoned", fails=True)
    assert cluster.scene.cordoned() == ["worker-1"]
    assert "PodDisruptionBudget default/db" in record(cluster)["error"]
    assert "worker-1 has failed" in refusal(cluster, "worker-2", run={"id": "other"}, admission_timeout=3600)


def test_what_counts_against_the_budget(cluster):
    cluster.scene.nodes(["worker-1", "worker-2", "worker-3"], labels={"pool": "a"})
    cluster.scene.nodes(["other-1"])
    cordon_by_hand(cluster, "worker-3")

    assert "worker-3 is cordoned, and nobody is known" in refusal(cluster, "worker-1", admission_timeout=3600)
    assert phases(cluster) == {}
    start(cluster, selector="pool=a", ignore_nodes=["worker-3"])
    # The terms of the node in flight bind those that come later, where its selector matches them.
    assert "max_unavailable (1 node) for pool=a is used up" in refusal(cluster, "worker-2", max_unavailable="100%")
    assert start(cluster, name="other-1", max_unavailable=3)["phase"] == "maintaining"


def test_a_node_that_another_tool_has_is_waited_for(cluster):
    cluster.scene.nodes(2)
    kured = {"weave.works/kured-reboot-in-progress": "now"}
    cluster.api.patch(f"{NODES}/worker-2", {"metadata": {"annotations": kured}})
    with cluster.watcher() as watcher:
        assert "kured has queued it" in refusal(cluster, "worker-2")
    assert not watcher.history
    cordon_by_hand(cluster, "worker-2")
    assert "kured is working on worker-2" in refusal(cluster, "worker-2", max_unavailable=2)

    with meanwhile(start, cluster) as waiting:
        cluster.wait_until(lambda: phases(cluster) == {"worker-1": "admitting"}, "it to queue")
        assert cluster.scene.cordoned() == ["worker-2"]
        back = {"metadata": {"annotations": dict.fromkeys(kured)}, "spec": {"unschedulable": None}}
        cluster.api.patch(f"{NODES}/worker-2", back)
    assert waiting.result()["phase"] == "maintaining"

    cluster.api.patch(f"{NODES}/worker-1", {"metadata": {"annotations": kured}})
    assert "for kured to finish" in holdup(cluster)
    assert cluster.scene.cordoned() == ["worker-1"]


def test_a_node_that_system_upgrade_controller_has_is_waited_for(cluster):
    cluster.scene.nodes(2)
    job = upgrade_job(cluster, "worker-2")
    assert "system-upgrade-controller is working on worker-2" in refusal(cluster, "worker-2", max_unavailable=2)

    with meanwhile(start, cluster) as waiting:
        cluster.wait_until(lambda: phases(cluster) == {"worker-1": "admitting"}, "it to queue")
        assert cluster.scene.cordoned() == []
        cluster.api.delete(job, propagationPolicy="Background")
    assert waiting.result()["phase"] == "maintaining"


def test_a_cordon_that_slips_in_beside_ours_undoes_ours_before_any_eviction(cluster):
    crowd(cluster, lambda: cluster.scene.deployment("web"))
    there = cluster.scene.pod_names_on("worker-1")
    with cluster.proxy() as proxy, cluster.watcher() as watcher:
        proxy.add(Fault("POST", r"/leases\?", before=lambda _request: cordon_by_hand(cluster, "worker-2")))
        with meanwhile(start, proxy) as waiting:
            cluster.wait_until(lambda: ("uncordon", "worker-1") in watcher.history, "the undoing")
            assert not any("/eviction" in request.path for request in proxy.requests)
            cordon_by_hand(cluster, "worker-2", False)
        assert there <= set(pods(waiting.result()["evicted"]))


def test_the_tasks_do_not_begin_on_a_node_that_someone_has_uncordoned(cluster):
    crowd(cluster, lambda: cluster.scene.deployment("web"))
    with cluster.proxy() as proxy:
        proxy.add(Fault("POST", "/eviction", before=lambda _request: cordon_by_hand(cluster, "worker-1", False)))
        assert "Someone has uncordoned worker-1" in start(proxy, fails=True)["msg"]
    assert phases(cluster) == {}


def test_a_run_that_has_lost_its_node_writes_no_more_to_it(cluster):
    cluster.scene.nodes(1)
    claim = start(cluster)["claim"]
    assert "keeps no heartbeat" in refusal(cluster, "worker-1", run={"id": "second"})
    start(cluster, run={"id": "second"}, takeover=True, owner="rescuer")
    cluster.audit.clear()

    assert "rescuer has taken it over" in finish(cluster, claim=claim, fails=True)["msg"]
    assert not cluster.audit.writes(cluster.user)


def test_each_gate_holds_the_node_and_names_itself(cluster):
    cluster.scene.nodes(1)
    cluster.scene.daemonset("agent")
    start(cluster)
    gates = {"require_reboot": True, "kubelet_version": "1.99"}

    assert "for a reboot" in holdup(cluster, **gates)
    cluster.scene.reboot("worker-1")
    assert "for kubelet v1.99" in holdup(cluster, **gates)
    cluster.scene.reboot("worker-1", kubelet_version="v1.99.2")
    cluster.scene.set_node_state("worker-1", "not-ready")
    assert "for the node to be Ready" in holdup(cluster, **gates)
    [agent] = cluster.scene.pods_on("worker-1")
    path = f"/api/v1/namespaces/default/pods/{agent['metadata']['name']}"
    cluster.scene.steer(path, {"behaviour": "crash-loop"})
    cluster.scene.set_node_state("worker-1", "up")
    cluster.wait_until(lambda: "CrashLoopBackOff" in str(cluster.api.get(path)), "the agent to crash")
    assert "for DaemonSet default/agent" in holdup(cluster, **gates)
    assert (cluster.scene.cordoned(), phases(cluster)) == (["worker-1"], {"worker-1": "failed"})

    cluster.scene.steer(path, {"behaviour": "ready"})
    assert finish(cluster, soak=0.2, **gates)["waited_for"]["the soak"] > 0


def test_the_tasks_wait_for_volumes_to_detach(cluster):
    cluster.scene.nodes(1)
    attached = [{"name": "kubernetes.io/csi/example.com^disk-1", "devicePath": ""}]
    cluster.api.patch(f"{NODES}/worker-1/status", {"status": {"volumesAttached": attached}})
    message = start(cluster, timeout=0, fails=True)["msg"]
    assert "still attached: kubernetes.io/csi/example.com^disk-1" in message and "was uncordoned again" in message
    assert cluster.scene.cordoned() == []

    assert "stays cordoned" in start(cluster, timeout=0, on_drain_timeout="keep_cordoned", fails=True)["msg"]
    assert (cluster.scene.cordoned(), phases(cluster)) == (["worker-1"], {"worker-1": "failed"})


def test_workloads_that_stay_away_fail_the_node_and_leave_it_uncordoned(cluster):
    crowd(cluster, lambda: cluster.scene.deployment("web"))
    cluster.set_timing(start=3600, stop=0.02)
    start(cluster)

    assert "has 0 of 1 pods ready" in finish(cluster, workloads_timeout=0, fails=True)["msg"]
    assert (cluster.scene.cordoned(), phases(cluster)) == ([], {"worker-1": "failed"})
    cluster.api.patch("/apis/apps/v1/namespaces/default/deployments/web", {"spec": {"replicas": 0}})
    assert finish(cluster)["phase"] == "done"


def test_a_pod_that_fits_only_a_node_still_cordoned_is_not_waited_for(cluster):
    cluster.scene.nodes(2)
    cluster.scene.deployment("db", 2, spec={"affinity": APART})
    for name in ("worker-1", "worker-2"):
        start(cluster, name=name, max_unavailable=2)
    assert finish(cluster, workloads_timeout=60)["phase"] == "done"
    assert cluster.scene.cordoned() == ["worker-2"]


def test_required_workloads_zones_and_pinned_pods_keep_a_node_waiting(cluster):
    cluster.scene.nodes(["worker-1", "worker-2"], labels={"zone": "a"})
    cluster.scene.nodes(["worker-3"], labels={"zone": "b"})
    cluster.scene.deployment("web", play={"behaviour": "never-ready"}, wait=False)
    wide = {"max_unavailable": 3}

    assert "web has 0 of 1 pods available" in refusal(cluster, "worker-1", require_available="default/Deployment/web")
    start(cluster, rollout={"exclusive": ["shop/db"]}, **wide)
    assert "one zone at a time" in refusal(cluster, "worker-3", topology_key="zone", **wide)
    assert "only here and there" in refusal(cluster, "worker-2", rollout={"exclusive": ["shop/db"]}, **wide)
    assert start(cluster, name="worker-2", topology_key="zone", **wide)["phase"] == "maintaining"


@pytest.mark.parametrize("members", [1, 2])
def test_losing_quorum_needs_consent(cluster, members):
    cluster.scene.nodes(members, labels=MEMBER)
    assert "set allow_quorum_loss" in refusal(cluster, "worker-1")
    assert start(cluster, allow_quorum_loss=True)["phase"] == "maintaining"


def test_a_member_goes_only_while_the_control_plane_is_whole(cluster):
    cluster.scene.nodes(3, labels=MEMBER)
    wide = {"max_unavailable": 3}
    etcd = {"namespace": "kube-system", "labels": {"component": "etcd"}, "play": {"behaviour": "never-ready"}}

    cluster.scene.set_node_state("worker-3", "not-ready")
    assert "worker-3 is not Ready" in refusal(cluster, "worker-1", **wide)
    assert "no quorum" in refusal(cluster, "worker-1", ignore_nodes=["worker-3"], **wide)
    cluster.scene.set_node_state("worker-3", "up")
    with cluster.proxy() as proxy:
        proxy.add(Fault("GET", "/readyz", status=500, times=None))
        assert "the API server is not ready" in refusal(proxy, "worker-1", **wide)
    cluster.scene.pod("etcd-3", "worker-3", **etcd)
    assert "kube-system/etcd-3 is not Ready" in refusal(cluster, "worker-1", **wide)

    start(cluster, name="worker-3", force=True, **wide)
    assert "one at a time" in refusal(cluster, "worker-1", **wide)


def test_pods_that_stay_do_not_make_ansible_take_the_step_for_skipped(cluster):
    cluster.scene.nodes(1)
    cluster.scene.daemonset("agent")
    for result in (start(cluster, check=True), start(cluster), finish(cluster)):
        assert result["changed"] and "skipped" not in result


def test_a_turn_that_ends_without_a_place_says_why(cluster, monkeypatch):
    monkeypatch.setattr(queueing, "_SHORTEST_TURN", 0)
    monkeypatch.setattr(task, "_PROGRESS_SECONDS", 0)
    cluster.scene.nodes(2)
    start(cluster)
    lines = []

    assert start(cluster, name="worker-2", turn={}, lines=lines)["phase"] == "waiting"

    assert lines == ["worker-2: waiting, since max_unavailable (1 node) is used up (worker-1 is maintaining)"]


def test_a_node_is_judged_as_it_is_after_its_wait(cluster):
    cluster.scene.nodes(2)
    start(cluster, name="worker-2")
    cluster.scene.set_node_state("worker-1", "not-ready")

    with meanwhile(start, cluster) as waiting:
        cluster.wait_until(lambda: phases(cluster).get("worker-1") == "admitting", "it to queue")
        cluster.scene.set_node_state("worker-1", "up")
        finish(cluster, name="worker-2")

    assert (waiting.result()["phase"], record(cluster).get("was_out")) == ("maintaining", None)


def test_a_waiting_node_whose_record_is_removed_has_not_failed(cluster):
    cluster.scene.nodes(2)
    start(cluster, name="worker-2")
    cluster.audit.clear()

    with meanwhile(start, cluster, turn={}, worker={"may_have_news": bool}) as waiting:
        cluster.wait_until(lambda: any(seen.verb == "watch" for seen in cluster.audit.requests()), "it to queue")
        cluster.api.patch(f"{NODES}/worker-1", {"metadata": {"annotations": {RECORD: None}}})
        finish(cluster, name="worker-2")

    assert waiting.result()["phase"] == "waiting"
    assert start(cluster, turn=waiting.result()["turn"])["phase"] == "maintaining"
