import pytest

from tests.e2e.nodes.support import cordon_by_hand, phases
from tests.e2e.rollout.support import EVERY, WITH_TASKS, WORK, Stall, report, summary, worked
from tests.sandbox import NODES, repetitions


@pytest.mark.parametrize(("forks", "peak"), [(1, 1), (6, 2)])
def test_the_budget_and_the_applications_hold(cluster, operator, forks, peak):
    names = cluster.scene.nodes(4)
    cluster.scene.daemonset("agent")
    cluster.scene.deployment("web", 6, budget={"maxUnavailable": 1})
    cluster.scene.deployment("api", 4, budget={"maxUnavailable": "50%"})

    with cluster.watcher() as watcher, cluster.rivals(interval=0.1) as rivals:
        variables = {**EVERY, "drain_batch_max_unavailable": "50%", "drain_batch_report": "report.json"}
        outcome = operator.run("drain_batch.yml", variables, "-f", str(forks))

    assert watcher.peak_out <= peak and not watcher.below_budget and not rivals.lost()
    assert sorted(watcher.history) == [(step, name) for step in ("cordon", "uncordon") for name in names]
    assert ("Add: -f 2" in outcome.output) == (forks == 1)
    assert "4 of 4 nodes finished" in outcome.output and "4 done, 0 skipped, 0 failed, 0 not started" in outcome.output
    assert phases(cluster) == {}
    for node in report(operator)["nodes"]:
        assert [span["phase"] for span in node["phases"]] == ["waiting", "draining", "maintaining", "restoring"]
    assert sum(len(node["evicted"]) for node in report(operator)["nodes"]) >= 10


def test_without_task_files_ansibles_default_forks_do_not_narrow_the_window(cluster, operator):
    names = cluster.scene.nodes(7)
    for name in names:
        cluster.scene.pod(f"on-{name}", name, labels={"busy": "yes"})
    cluster.scene.nodes(["spare"])
    options = {"nodes": names, "max_unavailable": 7, "wait_for_pods": "busy", "force": True}
    variables = {f"drain_batch_{name}": value for name, value in options.items()}

    run = operator.start("drain_batch.yml", variables)
    cluster.wait_until(lambda: cluster.scene.cordoned() == names or run.process.poll() is not None, "all seven", 180)
    assert cluster.scene.cordoned() == names, run.output
    cluster.api.delete("/api/v1/namespaces/default/pods")
    outcome = run.wait()

    assert (outcome.rc, "Add: -f" in outcome.output) == (0, False), outcome
    assert "Only 5 will go at a time" in operator.run("drain_batch.yml", variables, "--check", "-f5").output


def test_nodes_that_were_all_cordoned_are_still_worked_on_within_the_budget(cluster, operator):
    names = cluster.scene.nodes(4)
    for name in names:
        cordon_by_hand(cluster, name)
    version = cluster.api.get(NODES)["metadata"]["resourceVersion"]

    operator.run("drain_batch.yml", {**EVERY, "drain_batch_max_unavailable": 2})

    working, seen, peak = set(), set(), 0
    last = max(int(node["metadata"]["resourceVersion"]) for node in cluster.api.list(NODES))
    for _kind, node in cluster.api.watch(NODES, version, timeoutSeconds=60):
        phase = node["metadata"]["labels"].get("upgrade.clusterops.io/phase")
        (working.discard if phase in (None, "admitting") else working.add)(node["metadata"]["name"])
        seen, peak = seen | working, max(peak, len(working))
        if int(node["metadata"]["resourceVersion"]) >= last:
            break
    assert seen == set(names) and peak <= 2
    assert cluster.scene.cordoned() == names


def test_the_window_slides_past_a_slow_node_and_replaced_ones_are_skipped(cluster, operator):
    cluster.scene.nodes(3)
    # Another zone's turn comes only after the slow node's.
    cluster.scene.nodes(["worker-4"], labels={"zone": "b"})
    stall = Stall(cluster, operator, "worker-1")
    operator.write("tasks.yml", [stall.task])

    with cluster.watcher() as watcher:
        variables = {**WITH_TASKS, "drain_batch_max_unavailable": 2, "drain_batch_report": "report.json"}
        run = operator.start("drain_batch.yml", {**variables, "drain_batch_topology_key": "zone"}, "-f", "2")
        cluster.wait_until(lambda: ("uncordon", "worker-3") in watcher.history, "the others to pass it", 120)
    for name in ("worker-4", "worker-1"):
        cluster.api.delete(f"{NODES}/{name}")
        cluster.scene.nodes([name])
    stall.release()

    assert run.wait().rc == 0
    assert summary(operator) == {"done": ["worker-2", "worker-3"], "skipped": ["worker-1", "worker-4"]}
    assert "worker-1 was deleted or replaced" in run.output


@pytest.mark.chaos
@pytest.mark.parametrize("forks", [8, 1][: repetitions(few=1, full=2)])
def test_the_control_plane_then_canaries_then_zone_by_zone(cluster, operator, forks):
    cluster.scene.nodes(["w-1", "w-3"], labels={"zone": "a"})
    cluster.scene.nodes(["w-2", "w-4"], labels={"zone": "b"})
    cluster.scene.nodes(3, prefix="x", labels={"node-role.kubernetes.io/master": "", "zone": "a"})
    first = {"name": "first", "debug": WORK["debug"], "when": "node_is_first_control_plane"}
    operator.write("tasks.yml", [WORK, first])
    variables = {"drain_batch_canary": "w-4", "drain_batch_topology_key": "zone", "drain_batch_max_unavailable": 5}

    with cluster.watcher() as watcher:
        outcome = operator.run("drain_batch.yml", {**WITH_TASKS, **variables}, "-f", str(forks))

    order = worked(outcome)
    assert (sorted(order[:3]), order[3], len(order)) == (["x-1", "x-2", "x-3"], "w-4", 7)
    assert worked(outcome, "first") == order[:1]
    out = set()
    for _step, name in watcher.history:
        out ^= {name}
        assert len(out) <= 1 or out == {"w-1", "w-3"}


def test_two_runs_keep_one_budget_and_do_each_node_once(cluster, operator):
    names = cluster.scene.nodes(5)
    operator.write("tasks.yml", [WORK])
    variables = {**WITH_TASKS, "drain_batch_max_unavailable": 2, "drain_batch_name": "shared"}

    with cluster.watcher() as watcher:
        runs = [operator.start("drain_batch.yml", variables, "-f", "2") for _machine in range(2)]
        outcomes = [run.wait() for run in runs]

    assert [outcome.rc for outcome in outcomes] == [0, 0], outcomes
    assert watcher.peak_out <= 2
    assert sorted(worked(outcomes[0]) + worked(outcomes[1])) == names


def test_a_run_inside_the_cluster_leaves_its_own_node_for_last(cluster, operator):
    cluster.scene.nodes(["worker-1"])
    cluster.scene.deployment("runner")
    cluster.scene.nodes(["worker-2"])
    [pod] = cluster.scene.pods_on("worker-1")
    inside = {"KUBERNETES_SERVICE_HOST": "127.0.0.1", "POD_NAMESPACE": "default", "POD_NAME": pod["metadata"]["name"]}

    outcome = operator.run("drain_batch.yml", {**EVERY, "drain_batch_report": "report.json"}, env=inside, fails=True)

    assert summary(operator) == {"done": ["worker-2"], "failed": ["worker-1"]}
    assert "this run lives in it" in outcome.output
    assert cluster.scene.cordoned() == []
