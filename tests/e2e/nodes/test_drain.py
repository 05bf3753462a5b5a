import itertools

from ansible_collections.clusterops.upgrade.plugins.module_utils import task
from ansible_collections.clusterops.upgrade.plugins.module_utils.drain import arrivals, evictor
from ansible_collections.clusterops.upgrade.plugins.module_utils.drain.drain import Drain
from tests.e2e.nodes.support import crowd, drain, meanwhile, pods, record
from tests.sandbox import Fault

SCRATCH = {"volumes": [{"name": "scratch", "emptyDir": {}}]}
CRITICAL = {"priorityClassName": "system-node-critical"}
BUDGETS = "/apis/policy/v1/namespaces/default/poddisruptionbudgets"
POD = "/api/v1/namespaces/default/pods/{}"


def evictions(cluster):
    return [request.name for request in cluster.audit.writes(cluster.user) if request.resource == "pods/eviction"]


def bind(cluster, name):
    """Place a pod on worker-1 as a scheduler does that has not seen the cordon."""
    cluster.scene.pod(name, spec={"schedulerName": "lagging"}, wait=False)
    cluster.api.create(f"{POD.format(name)}/binding", {"metadata": {"name": name}, "target": {"name": "worker-1"}})


def time_out_when(monkeypatch, is_due):
    """End the drain's time by what it has seen, however busy the machine is."""
    follow_up = Drain._follow_up

    def checked(self, deadline):
        found = follow_up(self, deadline)
        if is_due(found):
            deadline.seconds = 0
        return found

    monkeypatch.setattr(Drain, "_follow_up", checked)


def test_it_refuses_what_kubectl_refuses_and_removes_what_kubectl_removes(cluster):
    def build():
        cluster.scene.daemonset("agent")
        cluster.scene.deployment("cache", spec=SCRATCH)
        cluster.scene.pod("bare", "worker-1")
        cluster.scene.pod("static", "worker-1", metadata={"annotations": {"kubernetes.io/config.mirror": "x"}})
        cluster.scene.pod("over", "worker-1", spec={"restartPolicy": "Never", **SCRATCH}, play={"behaviour": "succeed"})
        cluster.wait_until(lambda: cluster.api.get(POD.format("over"))["status"]["phase"] == "Succeeded", "its end")

    crowd(cluster, build)
    trial = ("drain", "worker-1", "--ignore-daemonsets", "--dry-run=server")

    refused = drain(cluster, fails=True)
    assert [name.split("-")[0] for name in pods(refused["blocked"])] == ["bare", "cache"]
    assert all(pod["pod"] in cluster.kubectl(*trial, check=False) for pod in refused["blocked"])
    assert "set force" in refused["msg"] and "set delete_emptydir_data" in refused["msg"]
    forecast = drain(cluster, check=True, force=True, emptydir_selector="app=cache")
    assert not cluster.audit.writes(cluster.user)

    said = cluster.kubectl(*trial, "--force", "--delete-emptydir-data")
    there = cluster.scene.pod_names_on("worker-1")
    result = drain(cluster, force=True, delete_emptydir_data=True)
    evicted = [pod for pod in result["evicted"] if pod["name"] in there]
    assert evicted == forecast["evicted"]
    assert {pod["pod"] for pod in evicted} == {
        line.split()[2] for line in said.splitlines() if line.startswith("evicting pod")
    }
    assert pods(result["staying"]) == [pod["metadata"]["name"] for pod in cluster.scene.pods_on("worker-1")]
    assert record(cluster)["phase"] == "cordoned"
    assert not drain(cluster)["changed"]


def test_it_wakes_when_the_budget_has_room_and_not_by_its_timer(cluster, monkeypatch):
    monkeypatch.setattr(evictor, "_AFTER_REFUSAL", 3600)
    crowd(cluster, lambda: cluster.scene.deployment("web", 6, budget={"maxUnavailable": 1}))
    there = cluster.scene.pod_names_on("worker-1")

    with cluster.watcher() as watcher:
        evicted = pods(drain(cluster)["evicted"])

    assert there <= set(evicted) and not watcher.below_budget
    assert len(evictions(cluster)) <= 3 * len(evicted)


def test_the_timeout_names_what_holds_each_pod(cluster, monkeypatch):
    monkeypatch.setattr(task, "_PROGRESS_SECONDS", 0)

    def build():
        cluster.scene.deployment("db", budget={"minAvailable": 1})
        cluster.scene.pod("held", "worker-1", metadata={"finalizers": ["example.com/backup"]})
        cluster.scene.pod("plain", "worker-1")

    crowd(cluster, build)
    cluster.scene.pod("db-spare", "worker-2", labels={"app": "db"}, play={"behaviour": "crash-loop"})
    cluster.wait_until(lambda: cluster.api.get(f"{BUDGETS}/db")["status"]["expectedPods"] == 2, "the budget's count")
    time_out_when(monkeypatch, lambda found: len(found.leaving) == 2)
    lines = []

    result = drain(cluster, force=True, lines=lines, fails=True)

    database, held = result["blocked"]
    assert database["reason"].startswith("PodDisruptionBudget default/db allows no disruption (1 of 2 pods healthy; ")
    assert "db-spare is crash-looping" in database["reason"]
    assert "finalizer example.com/backup" in held["reason"]
    assert result["msg"].startswith("worker-1 did not drain within 60 s, and the cordon stays. 2 pods are left:")
    assert result["changed"] and pods(result["evicted"]) == ["held", "plain"]
    assert any("waiting for PodDisruptionBudget default/db" in line for line in lines)


def test_a_pod_that_lands_meanwhile_goes_too_and_a_namesake_elsewhere_stays(cluster, monkeypatch):
    monkeypatch.setattr(evictor, "_AFTER_REFUSAL", 3600)

    def build():
        cluster.scene.deployment("db", budget={"minAvailable": 1})
        cluster.scene.pod("same", "worker-1")

    crowd(cluster, build)
    with meanwhile(drain, cluster, force=True) as running:
        cluster.wait_until(lambda: not cluster.api.find(POD.format("same")), "the first eviction")
        cluster.scene.pod("same", "worker-2")
        bind(cluster, "late")
        cluster.api.delete(f"{BUDGETS}/db")

    assert pods(running.result()["evicted"])[1:] == ["late", "same"]
    assert "deletionTimestamp" not in cluster.api.get(POD.format("same"))["metadata"]


def test_an_eviction_whose_answer_was_lost_is_counted_and_not_repeated(cluster):
    crowd(cluster, lambda: cluster.scene.pod("slow", "worker-1", play={"stop-seconds": 2}))
    with cluster.proxy() as proxy:
        proxy.add(Fault("POST", "/eviction", status=429, message="a webhook is moving it"))
        proxy.add(Fault("POST", "/eviction", reset="after"))
        proxy.add(Fault("GET", "watch=true", reset="before", times=3))
        assert pods(drain(proxy, force=True)["evicted"]) == ["slow"]
    assert evictions(cluster) == ["slow"]


def test_pods_that_are_placed_despite_the_cordon_stay(cluster, monkeypatch):
    monkeypatch.setattr(arrivals, "_SCHEDULER_LAG", 0)
    crowd(cluster, lambda: cluster.scene.deployment("db", budget={"minAvailable": 1}))

    with meanwhile(drain, cluster) as running:
        cluster.wait_until(cluster.scene.cordoned, "the cordon")
        cluster.scene.pod("debugger", "worker-1")
        bind(cluster, "heedless")
        cluster.api.delete(f"{BUDGETS}/db")

    assert pods(running.result()["staying"]) == ["debugger", "heedless"]
    assert not drain(cluster)["changed"]


def test_critical_pods_leave_last(cluster):
    def build():
        cluster.scene.pod("a-csi", "worker-1", spec=CRITICAL)
        cluster.scene.pod("app", "worker-1", play={"stop-seconds": 1})

    crowd(cluster, build)
    with meanwhile(drain, cluster, force=True) as running:
        cluster.wait_until(lambda: "a-csi" in evictions(cluster), "the critical pod's turn")
        assert not cluster.api.find(POD.format("app"))
    assert pods(running.result()["evicted"]) == ["a-csi", "app"]


def test_critical_pods_wait_no_longer_than_half_the_timeout(cluster):
    def build():
        cluster.scene.pod("csi", "worker-1", spec=CRITICAL)
        cluster.scene.pod("app", "worker-1", metadata={"finalizers": ["example.com/until-csi-has-gone"]})

    crowd(cluster, build)
    with meanwhile(drain, cluster, force=True, timeout=20) as running:
        cluster.wait_until(lambda: "csi" in evictions(cluster) or running.done(), "the critical pod's turn")
        cluster.api.patch(POD.format("app"), {"metadata": {"finalizers": None}})
    assert pods(running.result()["evicted"]) == ["app", "csi"]


def test_budgets_that_overlap_during_the_drain_are_waited_for_and_named(cluster, monkeypatch):
    sightings = itertools.count(1)
    time_out_when(monkeypatch, lambda found: found.held and next(sightings) > 1)
    crowd(cluster, lambda: cluster.scene.deployment("db", budget={"minAvailable": 1}))
    with cluster.proxy() as proxy:
        proxy.add(Fault("POST", "/eviction", before=lambda _request: cluster.scene.budget("too", {}, app="db")))
        message = drain(proxy, fails=True)["msg"]
    assert "did not drain within 60 s" in message and "narrow default/db or default/too" in message


def test_a_node_that_is_down_does_not_hang_it_and_nothing_is_forced(cluster):
    crowd(cluster, lambda: cluster.scene.deployment("web"))
    cluster.scene.set_node_state("worker-1", "down")

    result = drain(cluster, grace_period=1)

    assert "on a node that is down" in result["warnings"][0]
    [stuck] = cluster.scene.pods_on("worker-1")
    assert stuck["metadata"]["deletionTimestamp"]


def test_several_nodes_a_pod_selector_and_plain_deletion(cluster):
    cluster.scene.nodes(3)
    for number in (1, 2, 3):
        cluster.scene.pod(f"db-{number}", f"worker-{number}", labels={"app": "db"})
    cluster.scene.pod("other", "worker-1")
    cluster.scene.budget("db", {"minAvailable": 3})
    # No shipped account may delete pods.
    cluster.act_as("admin")

    result = drain(cluster, names=["worker-1", "worker-2"], force=True, pod_selector="app=db", disable_eviction=True)

    assert (pods(result["evicted"]), pods(result["staying"])) == (["db-1", "db-2"], ["other"])


def test_it_refuses_to_evict_itself(cluster, monkeypatch):
    crowd(cluster, lambda: cluster.scene.pod("runner", "worker-1"))
    for name, value in {
        "KUBERNETES_SERVICE_HOST": "127.0.0.1",
        "POD_NAMESPACE": "default",
        "POD_NAME": "runner",
    }.items():
        monkeypatch.setenv(name, value)

    assert "this run lives in it" in drain(cluster, force=True, fails=True)["msg"]
    assert not cluster.audit.writes(cluster.user)
