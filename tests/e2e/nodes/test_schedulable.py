import json

import pytest

from tests.e2e.nodes.support import RECORD, cordon, cordon_by_hand, phases, record, start, uncordon
from tests.sandbox import NODES, ApiError, Fault, repetitions


@pytest.mark.chaos
def test_sixty_nodes_under_rival_writers(cluster):
    names = cluster.scene.nodes(61, labels={"pool": "a"})
    cordon_by_hand(cluster, "worker-61")

    with cluster.rivals(writers=4, interval=0.005) as rivals:
        for _round in range(repetitions(few=3, full=50)):
            assert sum(node["changed"] for node in cordon(cluster, selector="pool=a")["nodes"]) == 60
            assert sorted(cluster.scene.cordoned()) == sorted(names)
            assert uncordon(cluster, selector="pool=a")["left"] == ["worker-61"]
            assert cluster.scene.cordoned() == ["worker-61"]

        listed, written = cluster.api.list(NODES), rivals.writes
        cluster.wait_until(lambda: rivals.writes > written + 10, "the rivals to go on")
        with pytest.raises(ApiError, match="the object has been modified"):
            for node in listed:
                cluster.api.replace(f"{NODES}/{node['metadata']['name']}", {**node, "spec": {"unschedulable": True}})

    assert not rivals.lost()
    assert phases(cluster) == {}


def test_only_the_owners_cordon_is_lifted(cluster):
    cluster.scene.nodes(3)
    cordon(cluster, names=["worker-1", "worker-2"], owner="network", reason="firmware")
    cordon(cluster, names=["worker-3"], owner="storage")
    assert record(cluster).items() >= {"version": 1, "owner": "network", "reason": "firmware"}.items()
    cordon_by_hand(cluster, "worker-2", False)
    cordon_by_hand(cluster, "worker-2")

    result = uncordon(cluster, selector="kubernetes.io/os", owner="network")

    assert {node["name"]: node.get("cordoned_by") for node in result["nodes"]} == {
        "worker-1": None,
        "worker-2": "kubectl",
        "worker-3": "storage",
    }
    assert "worker-3 by storage" in result["warnings"][0]
    assert uncordon(cluster, selector="kubernetes.io/os", force=True)["left"] == []
    assert phases(cluster) == {}


def test_a_cordon_that_changes_hands_after_our_read_is_not_lifted(cluster):
    cluster.scene.nodes(1)
    cordon(cluster, names=["worker-1"])

    def take_over(_request):
        cordon_by_hand(cluster, "worker-1", False)
        cordon_by_hand(cluster, "worker-1")

    with cluster.proxy() as proxy:
        proxy.add(Fault("PATCH", before=take_over))
        assert uncordon(proxy, names=["worker-1"])["left"] == ["worker-1"]
    assert cluster.scene.cordoned() == ["worker-1"]


@pytest.mark.parametrize(
    "fault",
    [{"status": 409}, {"status": 429, "retry_after": 1}, {"status": 503}, {"reset": "before"}, {"reset": "after"}],
)
def test_a_fault_changes_neither_the_end_nor_the_result(cluster, fault):
    cluster.scene.nodes(1)
    with cluster.proxy() as proxy:
        struck = proxy.add(Fault("PATCH", **fault))
        [node] = cordon(proxy, names=["worker-1"])["nodes"]

    assert struck.hits == 1
    assert (node["changed"], node["was_schedulable"], node["schedulable"]) == (True, True, False)
    assert len(cluster.audit.writes(cluster.user)) == 1
    faulted, following = next(pair for pair in zip(proxy.requests, proxy.requests[1:]) if pair[0].faulted)
    assert following.at - faulted.at >= fault.get("retry_after", 0)


def test_one_failing_node_hides_no_other_and_concurrency_is_bounded(cluster):
    cluster.scene.nodes(30)
    with cluster.proxy() as proxy:
        proxy.add(Fault("PATCH", r"/worker-7\?", status=400, message="a webhook says no", times=None))
        result = cordon(proxy, selector="kubernetes.io/os", fails=True)

    assert "1 of 30 nodes" in result["msg"] and "worker-7: " in result["msg"] and "a webhook says no" in result["msg"]
    assert sum(node["changed"] for node in result["nodes"]) == len(cluster.scene.cordoned()) == 29
    assert proxy.peak_concurrency <= 16


def test_bad_input_is_refused_before_the_first_write(cluster):
    cluster.scene.nodes(2)
    reader = cluster.account("reader", [{"apiGroups": [""], "resources": ["nodes"], "verbs": ["get", "list"]}])

    for arguments, expected in [
        ({"selector": "pool=none"}, "matches no node"),
        ({"selector": "pool in (a"}, "is malformed"),
        ({"selector": " "}, "would match every node"),
        ({"names": []}, "is empty"),
        ({"names": ["worker-1", "wroker-2"]}, "no node named wroker-2, so nothing was changed. Did you mean worker-2"),
        ({"names": ["../namespaces/default"]}, "cannot be a name"),
        ({"names": ["worker-1"], "reason": "x" * 1001}, "1000 characters at most"),
    ]:
        assert expected in cordon(cluster, fails=True, **arguments)["msg"]
    assert "may not:\n  patch nodes" in cordon(reader, selector="kubernetes.io/os", fails=True)["msg"]
    assert not cluster.audit.writes()


def test_a_node_in_maintenance_or_with_a_newer_record_is_left_alone(cluster):
    cluster.scene.nodes(2)
    start(cluster)
    cluster.api.patch(f"{NODES}/worker-2", {"metadata": {"annotations": {RECORD: json.dumps({"version": 2})}}})

    assert uncordon(cluster, names=["worker-1"])["left"] == ["worker-1"]
    assert "has format 2" in cordon(cluster, names=["worker-2"], fails=True)["msg"]
    assert cluster.scene.cordoned() == ["worker-1"]
