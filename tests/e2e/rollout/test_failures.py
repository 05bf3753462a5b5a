import json

import pytest

from ansible_collections.clusterops.upgrade.plugins.modules import rollout
from tests.e2e.calling import caller
from tests.e2e.maintaining import open_rollout, plan
from tests.e2e.nodes.support import crowd, finish, meanwhile, phases, record, silence, start
from tests.e2e.rollout.support import EVERY, WITH_TASKS, WORK, Stall, fail_on, report, summary, unreachable, worked
from tests.sandbox import NODES, Fault

REPORTED = {**WITH_TASKS, "drain_batch_report": "report.json"}

steer = caller(rollout.OPERATION)


def test_a_failure_stops_the_run_and_the_next_run_begins_with_that_node(cluster, operator):
    cluster.scene.nodes(3)
    operator.write("tasks.yml", [fail_on("worker-2"), WORK])

    variables, env = {**REPORTED, "drain_batch_report_html": "report.html"}, {"ANSIBLE_SHOW_CUSTOM_STATS": "true"}
    failed = operator.run("drain_batch.yml", variables, "-f", "1", env=env, fails=True)
    assert summary(operator) == {"done": ["worker-1"], "failed": ["worker-2"], "not_started": ["worker-3"]}
    assert json.loads(failed.output.partition("RUN:")[2].splitlines()[0]) == {
        "drain_batch": report(operator)["summary"]
    }
    assert "disk on fire" in (operator.directory / "report.html").read_text()
    assert (cluster.scene.cordoned(), phases(cluster)) == (["worker-2"], {"worker-2": "failed"})
    assert record(cluster, "worker-2")["error"] == "The task 'break' failed. disk on fire"

    operator.write("tasks.yml", [WORK])
    again = operator.run("drain_batch.yml", REPORTED)
    assert worked(again) == ["worker-2", "worker-3"]
    assert "The task files have changed" in again.output
    assert (cluster.scene.cordoned(), phases(cluster)) == ([], {})


def test_failures_are_borne_up_to_the_limit_and_no_log_reaches_no_record(cluster, operator):
    cluster.scene.nodes(3)
    operator.write("tasks.yml", [fail_on("worker-1", no_log=True)])
    variables = {**REPORTED, "drain_batch_max_failures": "1", "drain_batch_max_unavailable": 2}

    outcome = operator.run("drain_batch.yml", variables, "-f", "1", fails=True)

    assert summary(operator) == {"done": ["worker-2", "worker-3"], "failed": ["worker-1"]}
    assert record(cluster)["error"] == "The task 'break' failed."
    assert "disk on fire" not in str(report(operator)) + str(outcome.results[-3:])


def test_a_failed_canary_stops_the_rollout_whatever_the_limit(cluster):
    names = cluster.scene.nodes(2)
    options = {"rollout": {**plan(cluster, names, canary=1)["membership"], **open_rollout(cluster)}, "max_failures": 5}

    start(cluster, state="failed", error="disk on fire", **options)

    assert start(cluster, name="worker-2", **options)["phase"] == "not_started"


@pytest.mark.parametrize("first", [{"drain_batch_canary": "first"}, {}], ids=["canary", "control plane"])
def test_an_unreachable_canary_or_member_stops_the_rollout_whatever_the_limit(cluster, operator, first):
    cluster.scene.nodes(["first"], labels={} if first else {"node-role.kubernetes.io/control-plane": ""})
    cluster.scene.nodes(1)
    unreachable(operator, ["first", "worker-1"])
    operator.write("tasks.yml", [{"raw": "true", "when": "node_name == 'first'"}])
    lenient = {"drain_batch_max_failures": 5, "drain_batch_max_unavailable": 2, "drain_batch_allow_quorum_loss": True}

    operator.run("drain_batch.yml", {**REPORTED, **lenient, **first}, "-i", "inventory.yml", fails=True)

    assert summary(operator) == {"failed": ["first"], "not_started": ["worker-1"]}


def test_the_first_node_that_does_the_work_is_the_canary(cluster, operator):
    cluster.scene.nodes(4)
    operator.write("tasks.yml", [{"fail": {}}])
    operator.write("check.yml", [{"set_fact": {"drain_batch_skip": "{{ node_name == 'worker-1' }}"}}])
    variables = {"drain_batch_canary": 1, "drain_batch_max_failures": 5, "drain_batch_max_unavailable": 4}

    operator.run("drain_batch.yml", {**REPORTED, **variables, "drain_batch_check_tasks": "check.yml"}, fails=True)

    assert {outcome: len(names) for outcome, names in summary(operator).items()} == {
        "skipped": 1,
        "failed": 1,
        "not_started": 2,
    }


def test_a_kubelet_that_stays_down_fails_its_node_and_no_second_is_touched(cluster, operator):
    cluster.scene.nodes(2)
    stall = Stall(cluster, operator, "worker-1")
    operator.write("tasks.yml", [stall.task])

    with cluster.watcher() as watcher:
        run = operator.start("drain_batch.yml", {**REPORTED, "drain_batch_ready_timeout": 2}, "-f", "1")
        stall.wait()
        silence(cluster)
        stall.release()
        assert run.wait().rc

    assert (watcher.history, phases(cluster)) == ([("cordon", "worker-1")], {"worker-1": "failed"})
    assert "in vain for its kubelet" in record(cluster)["error"]


def test_a_run_of_any_size_ends_when_the_api_server_is_gone_for_good(cluster, operator):
    cluster.scene.nodes(60)
    stall = Stall(cluster, operator, "worker-1")
    operator.write("tasks.yml", [stall.task])
    with cluster.proxy() as proxy:
        connection = {"kubeconfig": str(proxy.kubeconfig), "api_timeout": 10}
        run = operator.start("drain_batch.yml", {**REPORTED, "clusterops_connection": connection}, "-f", "1")
        stall.wait()
        proxy.add(Fault(reset="before", times=None))
        stall.release()
        outcome = run.wait()

    assert outcome.rc and "Once the API server is back, run the same command again" in outcome.output
    assert {task.host for task in outcome.tasks} <= {"localhost", "worker-1", "worker-2"}
    assert (summary(operator)["failed"], len(summary(operator)["not_started"])) == (["worker-1"], 59)


@pytest.mark.parametrize("forks", [1, 3])
def test_an_unreachable_host_fails_its_node_and_stops_the_run(cluster, operator, forks):
    names = cluster.scene.nodes(3)
    unreachable(operator, names)
    operator.write("tasks.yml", [{"raw": "true"}])

    operator.run("drain_batch.yml", REPORTED, "-i", "inventory.yml", "--limit", "worker*", "-f", str(forks), fails=True)

    [failed] = cluster.scene.cordoned()
    assert summary(operator) == {"failed": [failed], "not_started": [name for name in names if name != failed]}
    assert phases(cluster) == {failed: "failed"}
    assert "unreachable" in record(cluster, failed)["error"]


@pytest.mark.parametrize("is_rollout", [True, False])
def test_the_error_is_recorded_when_no_host_is_left_to_do_it(cluster, operator, is_rollout):
    unreachable(operator, cluster.scene.nodes(1))
    variables = {**WITH_TASKS, "node_maintenance_tasks": operator.write("tasks.yml", [{"raw": "true"}])}
    own = [{"hosts": "all", "gather_facts": False, "roles": ["clusterops.upgrade.node_maintenance"]}]

    operator.run("drain_batch.yml" if is_rollout else own, variables, "-iinventory.yml", "-lworker-1", fails=True)

    cluster.wait_until(lambda: phases(cluster) == {"worker-1": "failed"}, "the heartbeat's last write")
    assert "unreachable" in record(cluster)["error"]


@pytest.mark.parametrize("has_task_failed", [True, False])
def test_a_node_that_fails_and_is_deleted_stops_the_rollout(cluster, has_task_failed):
    cluster.scene.nodes(2)
    options = {"rollout": open_rollout(cluster), "max_failures": 5}
    claim = start(cluster, **options)["claim"]

    if has_task_failed:
        cluster.api.delete(f"{NODES}/worker-1")
        result = start(cluster, state="failed", claim=claim, **options)
    else:
        with meanwhile(finish, cluster, claim=claim, require_reboot=True, fails=True, **options) as waiting:
            cluster.wait_until(lambda: phases(cluster) == {"worker-1": "restoring"}, "the wait for its reboot")
            cluster.api.delete(f"{NODES}/worker-1")
        result = waiting.result()

    assert (result["phase"], start(cluster, name="worker-2", **options)["phase"]) == ("failed", "not_started")


def test_a_host_that_a_task_file_ends_keeps_nobody_waiting(cluster, operator):
    cluster.scene.nodes(2)
    stall = Stall(cluster, operator, "worker-1")
    operator.write("tasks.yml", [{**stall.task, "when": True}, {"meta": "end_host"}])
    run = operator.start("drain_batch.yml", REPORTED)
    cluster.wait_until(lambda: "admitting" in phases(cluster).values() and len(phases(cluster)) == 2, "a host to wait")
    stall.release()

    assert run.wait().rc
    assert {outcome: len(names) for outcome, names in summary(operator).items()} == {"failed": 1, "not_started": 1}


def test_a_deferred_node_is_tried_again_after_the_others(cluster, operator):
    crowd(cluster, lambda: cluster.scene.deployment("db", budget={"minAvailable": 1}))
    stall = Stall(cluster, operator, "worker-2")
    operator.write("tasks.yml", [stall.task, WORK])
    variables = {"drain_batch_on_drain_timeout": "Defer", "drain_batch_timeout": 8, "drain_batch_waive": "default/db"}
    # Busier, so that it comes second.
    cluster.scene.deployment("web", 2, spec={"nodeSelector": {"kubernetes.io/hostname": "worker-2"}})

    with cluster.watcher() as watcher:
        run = operator.start("drain_batch.yml", {**WITH_TASKS, **variables}, "-f", "1")
        cluster.wait_until(lambda: ("uncordon", "worker-1") in watcher.history, "its first try to end", 120)
    cluster.api.delete("/apis/policy/v1/namespaces/default/poddisruptionbudgets/db")
    stall.release()

    outcome = run.wait()
    assert (outcome.rc, worked(outcome)) == (0, ["worker-2", "worker-1"]), outcome


def test_pause_continue_stop_and_the_deadline(cluster, operator):
    cluster.scene.nodes(3)
    stall = Stall(cluster, operator, "worker-1")
    operator.write("tasks.yml", [stall.task, WORK])
    run = operator.start("drain_batch.yml", REPORTED, "-f", "1")
    stall.wait()

    operator.run("steer_rollout.yml", None, "-e", "rollout_state=paused")
    stall.release()
    cluster.wait_until(lambda: "worker-2: waiting, since the rollout is paused" in run.output, "the pause", 120)
    assert cluster.scene.cordoned() == []
    operator.run("steer_rollout.yml", None, "-e", "rollout_state=stopped")
    assert run.wait().rc and "the rollout was stopped" in run.output
    assert summary(operator) == {"done": ["worker-1"], "not_started": ["worker-2", "worker-3"]}

    late = operator.run("drain_batch.yml", {**REPORTED, "drain_batch_deadline": "2020-01-31T06:00:00Z"}, fails=True)
    assert "the deadline has passed" in late.output and not worked(late)

    steer(cluster, state="paused")
    run = operator.start("drain_batch.yml", REPORTED, "-f", "1")
    cluster.wait_until(lambda: "worker-2: waiting, since the rollout is paused" in run.output, "the pause", 120)
    assert "It is paused" in run.output
    steer(cluster, state="running")
    outcome = run.wait()
    assert (outcome.rc, worked(outcome)) == (0, ["worker-2", "worker-3"]), outcome


def test_nodes_left_drained_are_brought_back_by_a_later_run(cluster, operator):
    names = cluster.scene.nodes(2)
    parked = {**EVERY, "drain_batch_uncordon": "false", "drain_batch_max_unavailable": 2}

    operator.run("drain_batch.yml", parked)
    assert (cluster.scene.cordoned(), phases(cluster)) == (names, dict.fromkeys(names, "parked"))
    assert operator.run("drain_batch.yml", parked).changed == 0

    operator.run("drain_batch.yml", EVERY)
    assert (cluster.scene.cordoned(), phases(cluster)) == ([], {})


@pytest.mark.parametrize("ending", ["done", "failed"])
def test_once_the_journal_is_deleted_the_node_in_flight_ends_and_no_other_starts(cluster, operator, ending):
    cluster.scene.nodes(2)
    stall = Stall(cluster, operator, "worker-1")
    operator.write("tasks.yml", [stall.task, fail_on("worker-1" if ending == "failed" else "none")])
    run = operator.start("drain_batch.yml", {**REPORTED, "drain_batch_name": "lost"}, "-f1")
    stall.wait()

    cluster.api.delete("/api/v1/namespaces/clusterops-upgrade/configmaps/rollout-lost")
    stall.release()
    outcome = run.wait()

    assert outcome.rc and "journal was deleted" in outcome.output
    assert summary(operator) == {ending: ["worker-1"], "not_started": ["worker-2"]}
    assert phases(cluster) == ({"worker-1": "failed"} if ending == "failed" else {})
