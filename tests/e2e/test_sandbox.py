"""The sandbox's instruments must be able to show a failure, or the tests that rely on them prove nothing."""

from __future__ import annotations

import contextlib
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.e2e import manual
from tests.sandbox import NODES, PODS, PREFIX, ROOT, Api, ApiError, Fault, Sandbox, binaries, is_ready, wait_until

PAGE = "docs/sandbox.md"
WORKER = f"{NODES}/worker-1"
DEFAULT_PODS = "/api/v1/namespaces/default/pods"


def label(value):
    return {"metadata": {"labels": {"seen": value}}}


def test_a_budget_refuses_the_second_eviction(cluster):
    cluster.scene.nodes(2)
    cluster.scene.deployment("web", 3, budget={"maxUnavailable": 1})
    cluster.set_timing(start=60)
    first, second = (pod["metadata"]["name"] for pod in cluster.api.list(PODS)[:2])

    cluster.api.create(f"{DEFAULT_PODS}/{first}/eviction", {"metadata": {"name": first}})
    with pytest.raises(ApiError) as refusal:
        cluster.api.create(f"{DEFAULT_PODS}/{second}/eviction", {"metadata": {"name": second}})

    assert refusal.value.status == 429
    wait_until(lambda: not cluster.api.find(f"{DEFAULT_PODS}/{first}"), "the evicted pod to stop")


def test_reset_leaves_nothing_behind(cluster):
    definitions = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
    spec = {"group": "a.test", "scope": "Cluster", "names": {"plural": "toys", "kind": "Toy"}, "versions": [version]}
    held = {"finalizers": ["a.test/hold"]}
    cluster.api.create(definitions, {"metadata": {"name": "toys.a.test"}, "spec": spec})
    cluster.scene.nodes(2)
    cluster.scene.deployment("web", 4, namespace="shop", budget={"minAvailable": 4})
    cluster.scene.daemonset("agent", namespace="kube-system")
    cluster.kubectl("create", "service", "clusterip", "web", "--tcp=80", "--namespace=shop")
    cluster.kubectl("create", "ingress", "web", "--rule=/=web:80")
    cluster.scene.pod("held", "worker-1", namespace="clusterops-upgrade", metadata=held)
    wait_until(lambda: cluster.api.find("/apis/a.test/v1/toys"), "the definition to be served")
    toy = {"apiVersion": "a.test/v1", "kind": "Toy", "metadata": {"name": "top", **held}}
    cluster.api.create("/apis/a.test/v1/toys", toy)

    cluster.reset()

    assert cluster.kubectl("get", "nodes,pods,deploy,rs,ds,pdb,ing,crd", "--all-namespaces", "--output=name") == ""
    assert len(cluster.api.list("/api/v1/namespaces")) == 4
    cluster.scene.nodes(1)
    cluster.scene.deployment("web", 2, namespace="shop")


def test_reset_keeps_what_it_furnished_until_that_changes(cluster):
    maps = "/api/v1/namespaces/shop/configmaps"

    def furnish(sandbox):
        sandbox.scene.namespace("shop")
        sandbox.api.create(maps, {"metadata": {"name": "shared"}})

    cluster.reset(furnish)
    first = cluster.api.list(maps)
    cluster.api.create(maps, {"metadata": {"name": "stray"}})
    cluster.reset(furnish)
    assert cluster.api.list(maps) == first

    cluster.api.patch(f"{maps}/shared", {"data": {"a": "b"}})
    cluster.reset(furnish)
    assert "data" not in cluster.api.get(f"{maps}/shared")

    cluster.reset()
    assert not cluster.api.find("/api/v1/namespaces/shop")


def test_pods_on_a_node_that_is_down_stay_until_it_is_back(cluster):
    cluster.scene.nodes(2)
    for name, node in (("stuck", "worker-1"), ("stays", "worker-1"), ("clock", "worker-2")):
        cluster.scene.pod(name, node, play={"stop-seconds": 1} if name == "clock" else None)

    cluster.scene.set_node_state("worker-1", "down")
    cluster.api.delete(f"{DEFAULT_PODS}/stuck")
    cluster.api.delete(f"{DEFAULT_PODS}/clock")
    wait_until(lambda: not cluster.api.find(f"{DEFAULT_PODS}/clock"), "a slower pod on a live node to stop")
    assert [is_ready(pod) for pod in cluster.scene.pods_on("worker-1")] == [False, False]

    cluster.scene.set_node_state("worker-1", "up")
    wait_until(lambda: [is_ready(pod) for pod in cluster.scene.pods_on("worker-1")] == [True], "the node's pods")


def test_a_reboot_changes_the_boot_id_and_the_version(cluster):
    cluster.scene.nodes(1)
    before = cluster.scene.node("worker-1")

    cluster.scene.reboot("worker-1", kubelet_version="v1.99.0")

    history = cluster.api.watch(NODES, before["metadata"]["resourceVersion"], timeoutSeconds=60)
    assert any(not is_ready(seen) for _kind, seen in history)
    node = cluster.scene.node("worker-1")
    assert is_ready(node)
    assert node["status"]["nodeInfo"]["bootID"] != before["status"]["nodeInfo"]["bootID"]
    assert node["status"]["nodeInfo"]["kubeletVersion"] == "v1.99.0"
    assert node["metadata"]["annotations"][PREFIX + "reboots"] == "1"


def test_the_documented_examples(cluster, ansible):
    [whole_test] = manual.blocks("docs/contributing.md", "python")
    scope = {}

    exec(whole_test, scope)
    scope["test_a_rollout_keeps_its_budget"](cluster, ansible)

    cluster.scene.nodes(["worker-01"])
    for arguments in manual.commands(PAGE, "kubectl"):
        cluster.kubectl(*arguments)
    assert cluster.scene.node("worker-01")["metadata"]["annotations"][PREFIX + "reboots"] == "1"


def test_pods_behave_as_annotated(cluster):
    cluster.scene.nodes(1)
    cluster.set_timing(start=0)
    for behaviour in ("crash-loop", "fail", "image-pull-error", "never-ready", "succeed"):
        cluster.scene.pod(behaviour, "worker-1", play={"behaviour": behaviour, "annotate-node": f"{behaviour}=yes"})

    rows = [row.split()[1:3] for row in cluster.kubectl("get", "pods", "--no-headers").splitlines()]
    assert rows == [["0/1", s] for s in ("CrashLoopBackOff", "Error", "ImagePullBackOff", "Running", "Completed")]

    cluster.scene.steer(f"{DEFAULT_PODS}/crash-loop", {"behaviour": None})
    marks = wait_until(lambda: cluster.scene.node("worker-1")["metadata"].get("annotations"), "the node's annotation")
    assert marks == {"crash-loop": "yes"}


def test_the_cluster_works_on_after_a_restart(cluster):
    cluster.scene.nodes(1)
    cluster.stop_api_server()
    with pytest.raises(ConnectionError):
        cluster.api.list(NODES)
    cluster.start_api_server()
    assert cluster.scene.deployment("web", 2)["status"]["readyReplicas"] == 2


def test_an_account_is_limited_and_audited(cluster):
    cluster.scene.nodes(1)
    cluster.account("reader", [{"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}])
    reader = Api(cluster.access("reader"))

    assert len(reader.list(NODES)) == 1
    with pytest.raises(ApiError, match="403"):
        reader.patch(WORKER, label("yes"))

    assert cluster.audit.counts() == {"reader": 2}
    assert [(write.verb, write.name) for write in cluster.audit.writes()] == [("patch", "worker-1")]


def test_a_service_account_has_a_token(cluster):
    kubeconfig = cluster.service_account("default", "default")
    assert "system:serviceaccount:default:default" in cluster.kubectl("auth", "whoami", f"--kubeconfig={kubeconfig}")


@pytest.mark.parametrize(
    ("fault", "error", "written"),
    [
        ({"status": 409}, ApiError, False),
        ({"status": 429, "retry_after": 1}, ApiError, False),
        ({"reset": "before"}, ConnectionError, False),
        ({"reset": "after"}, ConnectionError, True),
        ({"delay": float("inf")}, TimeoutError, False),
    ],
)
def test_the_proxy_spoils_one_request(cluster, fault, error, written):
    cluster.scene.nodes(1)
    with cluster.proxy() as proxy:
        struck, client = proxy.add(Fault("PATCH", "/nodes/", **fault)), Api(proxy.access)
        with pytest.raises(error):
            (Api(proxy.access, timeout=2) if error is TimeoutError else client).patch(WORKER, label("first"))
        wait_until(lambda: struck.hits, "the request to be struck")
        assert ("seen" in client.get(WORKER)["metadata"]["labels"]) == written
        client.patch(WORKER, label("second"))
    assert [request.faulted for request in proxy.requests] == [True, False, False]


def test_lists_and_watches_wait_for_a_cache_that_is_being_filled(cluster):
    cluster.scene.nodes(1)
    with cluster.proxy() as proxy:
        client = Api(proxy.access)
        proxy.add(Fault("GET", "/nodes", status=429, message="storage is (re)initializing", times=2))
        version = client.get(NODES)["metadata"]["resourceVersion"]
        cluster.api.patch(WORKER, label("later"))
        proxy.add(Fault("GET", "/nodes", status=429, message="storage is (re)initializing", times=2))

        with contextlib.closing(client.watch(NODES, version)) as events:
            assert any("seen" in node["metadata"]["labels"] for kind, node in events)
    assert [request.faulted for request in proxy.requests] == [True, True, False] * 2


def test_the_proxy_stages_a_race_and_streams_watches(cluster):
    cluster.scene.nodes(1)
    with cluster.proxy() as proxy:
        client = Api(proxy.access)
        node = client.get(WORKER)
        events = iter(client.watch(NODES, node["metadata"]["resourceVersion"]))
        proxy.add(Fault("PUT", before=lambda request: cluster.api.patch(WORKER, label("rival"))))

        with pytest.raises(ApiError, match="409"):
            client.replace(WORKER, node)

        assert any(seen["metadata"]["labels"].get("seen") == "rival" for _kind, seen in events)
        assert "worker-1" in cluster.kubectl("get", "nodes", f"--kubeconfig={proxy.kubeconfig}")


def test_the_proxy_measures_concurrency(cluster):
    with cluster.proxy() as proxy, ThreadPoolExecutor(3) as pool:
        proxy.add(Fault(times=3, before=lambda request: wait_until(lambda: len(proxy.requests) >= 3, "the others")))
        list(pool.map(Api(proxy.access).list, [NODES] * 30))
    assert proxy.peak_concurrency == 3


@pytest.mark.parametrize("careless", [False, True])
def test_rivals_notice_a_lost_write(cluster, careless):
    cluster.scene.nodes(1)
    stale = cluster.api.get(WORKER)
    del stale["metadata"]["resourceVersion"]
    with cluster.rivals() as rivals:
        wait_until(lambda: rivals.writes > 5, "the rivals to write")
        if careless:
            cluster.api.replace(WORKER, stale)
        later = rivals.writes + 10
        wait_until(lambda: rivals.writes > later, "the rivals to write over the loss")
    assert bool(rivals.lost()) == careless


def test_the_watcher_sees_a_brief_breach(cluster):
    nodes = cluster.scene.nodes(3)
    cluster.scene.deployment("web", 4, budget={"maxUnavailable": 1})
    cluster.scene.deployment("db", 2, budget={"minAvailable": 1})

    with cluster.watcher() as watcher:
        for cordoned in (True, False):
            for node in nodes[:2]:
                cluster.api.patch(f"{NODES}/{node}", {"spec": {"unschedulable": cordoned}})
        cluster.api.delete(DEFAULT_PODS, labelSelector="app=web")

    assert watcher.peak_nodes == ["worker-1", "worker-2"]
    assert [step for step, _node in watcher.history] == ["cordon", "cordon", "uncordon", "uncordon"]
    assert list(watcher.below_budget) == ["default/web"]
    assert watcher.applications["default/db"].lowest == 2


def test_playbooks_see_only_the_sandbox(cluster, ansible):
    cluster.scene.nodes(1)
    outcome = ansible.run(
        [
            {"name": "nodes", "ansible.builtin.command": "kubectl get nodes --output=name"},
            {"name": "home", "ansible.builtin.fail": {"msg": "{{ lookup('env', 'HOME') }}"}},
        ],
        fails=True,
    )
    assert outcome["nodes"]["stdout"] == "node/worker-1"
    assert outcome["home"]["msg"] == str(ansible.directory / "home")


def test_a_killed_playbook_leaves_workers_that_can_be_ended(ansible):
    run = ansible.start([{"ansible.builtin.shell": f"touch {ansible.directory}/began; sleep 600"}])
    wait_until((ansible.directory / "began").exists, "the task to begin")

    assert run.kill().rc == -9
    assert run.descendants()
    run.kill_all()
    assert not run.descendants()


def processes_in(folder):
    return [link.parent for link in Path("/proc").glob("[0-9]*/cwd") if is_link_to(link, folder)]


def is_link_to(link, target):
    with contextlib.suppress(OSError):
        return link.readlink() == target.resolve()
    return False


def test_make_sandbox_prints_a_kubeconfig_that_works_and_nothing_outlives_a_kill(sandbox):
    command = [sys.executable, "-m", "tests.sandbox"]
    with subprocess.Popen(command, cwd=ROOT, text=True, stdout=subprocess.PIPE) as owner:
        try:
            path = Path(next(line for line in owner.stdout if "export KUBECONFIG=" in line).partition("=")[2].strip())
            assert len(sandbox.kubectl("get", "nodes", "--output=name", f"--kubeconfig={path}").split()) == 12
            traces = [path.parent, *processes_in(path.parent)]
            assert [trace.exists() for trace in traces] == [True] * 6
        finally:
            owner.kill()
    wait_until(lambda: not any(trace.exists() for trace in traces), "the processes and the folder to go")


def test_the_node_controller_finds_out_a_silent_kubelet(cluster):
    cluster.scene.nodes(2)
    cluster.scene.pod("web", "worker-1")

    cluster.scene.steer(WORKER, {"state": "silent"})

    wait_until(lambda: not is_ready(cluster.scene.node("worker-1")), "the node controller", timeout=120)
    managers = [entry["manager"] for entry in cluster.scene.node("worker-1")["metadata"]["managedFields"]]
    assert "kube-controller-manager" in managers and is_ready(cluster.scene.node("worker-2"))
    cluster.scene.set_node_state("worker-1", "up")
    wait_until(lambda: is_ready(cluster.scene.pods_on("worker-1")[0]), "its pod")


def test_a_broken_pipe_on_one_connection_fails_no_request_on_another(sandbox):
    version = sandbox.api.get("/version")
    with contextlib.closing(sandbox.admin.connect(timeout=10)) as other:
        other.connect()
        socket.socket.shutdown(other.sock, socket.SHUT_WR)
        with pytest.raises(OSError):
            other.sock.sendall(b"lost")

    assert sandbox.api.get("/version") == version


def test_another_etcd_can_be_chosen(tmp_path, monkeypatch):
    monkeypatch.setenv("SANDBOX_ETCD", str(etcd := tmp_path / "etcd"))
    with pytest.raises(SystemExit, match="which is no program"), Sandbox():
        pass

    etcd.write_text(f'#!/bin/sh\ntouch {tmp_path}/started\nexec {binaries.install()}/etcd "$@"\n')
    etcd.chmod(0o700)
    with Sandbox(frugal=True) as other:
        assert other.storage.version().startswith("3.") and (tmp_path / "started").exists()
