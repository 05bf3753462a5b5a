"""What only the status needs is kept out of the journal, which every node reads."""

from datetime import timedelta

import pytest

from ansible_collections.clusterops.upgrade.plugins.module_utils.core.objects import parse_timestamp
from ansible_collections.clusterops.upgrade.plugins.modules import internal
from tests.e2e import accounts
from tests.e2e.calling import caller
from tests.e2e.maintaining import open_rollout
from tests.e2e.nodes.support import finish, start
from tests.sandbox import NODES, Fault

call = caller(internal.OPERATION)
STORE = f"/api/v1/namespaces/{accounts.NAMESPACE}/configmaps"


def roll(cluster, membership):
    start(cluster, rollout=membership)
    return finish(cluster, rollout=membership)


def status(cluster):
    return call(cluster, call="status", arguments={"with_report": True})


def report(cluster):
    return status(cluster)["report"]


def stored(cluster):
    return sorted(item["metadata"]["name"] for item in cluster.api.list(STORE) if "test" in item["metadata"]["name"])


def test_the_journal_grows_by_an_outcome_and_the_status_still_tells_all(cluster):
    cluster.scene.nodes(1)
    cluster.scene.deployment("web", 1)
    cluster.scene.nodes(["worker-2"])
    membership = open_rollout(cluster)
    before, uid = cluster.api.get(f"{STORE}/rollout-test"), cluster.api.get(f"{NODES}/worker-1")["metadata"]["uid"]

    roll(cluster, membership)
    cluster.api.delete(f"{NODES}/worker-1")

    after, told = cluster.api.get(f"{STORE}/rollout-test"), report(cluster)
    assert after["data"] == {**before["data"], f"node.{uid}": '{"outcome":"done"}'}
    assert "managedFields" not in after["metadata"]
    assert [(node["name"], node["outcome"], len(node["phases"])) for node in told["nodes"]] == [("worker-1", "done", 3)]
    assert [(item["name"], item["lowest_ready"]) for item in told["workloads"]] == [("Deployment/default/web", 0)]
    assert not status(cluster)["warnings"]

    call(cluster, call="close", arguments={"key": "test", "run": {"id": "first"}, "is_complete": True})
    open_rollout(cluster, name="")

    assert (report(cluster)["nodes"], report(cluster)["workloads"]) == ([], [])


def test_the_history_goes_with_its_journal_and_no_node_needs_it(cluster):
    cluster.scene.nodes(1)
    membership = open_rollout(cluster)
    cluster.api.delete(f"{STORE}/history-test")

    assert roll(cluster, membership)["phase"] == "done" and report(cluster)["summary"]["done"] == ["worker-1"]

    open_rollout(cluster)
    assert stored(cluster) == ["history-test", "rollout-test"]
    cluster.api.delete(f"{STORE}/rollout-test")
    cluster.wait_until(lambda: not stored(cluster), "the history to be collected")


def test_without_the_history_a_report_has_the_true_duration_and_says_what_it_lacks(cluster):
    cluster.scene.nodes(1)
    membership = open_rollout(cluster)
    cluster.api.delete(f"{STORE}/history-test")
    roll(cluster, membership)
    began = parse_timestamp(report(cluster)["began"])
    cluster.api.patch(f"{STORE}/rollout-test", {"data": {"completed": f"{began + timedelta(seconds=90):%FT%TZ}"}})

    found = status(cluster)

    assert found["report"]["seconds"] == 90 and "has no history of this rollout" in found["warnings"][0]


def test_a_quota_that_leaves_no_room_for_the_history_stops_no_rollout(cluster):
    cluster.scene.nodes(1)
    open_rollout(cluster)
    cluster.api.delete(f"{STORE}/history-test")
    quotas = STORE.replace("configmaps", "resourcequotas")
    cluster.api.create(quotas, {"metadata": {"name": "none"}, "spec": {"hard": {"configmaps": "0"}}})
    cluster.wait_until(lambda: cluster.api.get(f"{quotas}/none")["status"].get("used"), "the quota to be in force")

    membership = open_rollout(cluster)
    cluster.api.delete(f"{quotas}/none")

    assert roll(cluster, membership)["phase"] == "done" and stored(cluster) == ["rollout-test"]


@pytest.mark.parametrize("code", [400, 403, 422])
def test_a_policy_against_the_history_stops_no_rollout(cluster, code):
    cluster.scene.nodes(1)

    with cluster.proxy() as proxy:
        creating = proxy.add(Fault("POST", when=lambda seen: b"history-test" in seen.body, status=code, times=None))
        writing = proxy.add(Fault("PATCH", "history-test", status=code, times=None))
        assert roll(proxy, open_rollout(proxy))["phase"] == "done"

    assert creating.hits and writing.hits and not cluster.scene.cordoned()
