"""The README's first commands and `make demo`, on a control plane that really changes version."""

import pytest

from tests.demo.upgrade import perform
from tests.e2e.versions.host import release
from tests.e2e.versions.kubeadm_site import CONTROL_PLANE
from tests.e2e.versions.support import assert_finished, readmes_runs
from tests.e2e.versions.witness import VersionWitness
from tests.sandbox import repetitions

REMOVED_IN_1_32 = "/apis/flowcontrol.apiserver.k8s.io/v1beta3"


@pytest.mark.chaos
def test_one_command_goes_from_1_31_to_1_33_and_a_second_changes_nothing(start_site, capfd):
    workers = repetitions(few=4, full=6)
    site, ansible = start_site(["1.31", "1.32", "1.33"], workers)
    cluster, check = site.cluster, readmes_runs(release("1.33"))[0]
    assert cluster.api.find(REMOVED_IN_1_32)

    cluster.audit.clear()
    assert "is ready" in ansible.run(*check).output
    manifest = site.hosts[CONTROL_PLANE].root / "etc/kubernetes/manifests/kube-scheduler.yaml"
    original = manifest.read_text()
    manifest.write_text(original.replace("--bind-address=127.0.0.1", "--bind-address=0.0.0.0"))
    refused = ansible.run(*readmes_runs(release("1.33"))[1], "--limit", CONTROL_PLANE, fails=True)
    assert "kube-scheduler.yaml has --bind-address set by hand" in refused.output
    manifest.write_text(original)
    assert not cluster.audit.writes("admin")

    kept = perform(site, ansible.env)

    output = capfd.readouterr().out
    assert kept, output
    assert f"{workers + 1} of {workers + 1} kubelets report v1.33" in output
    assert "At most 2 nodes were out at once" in output
    assert not cluster.api.find(REMOVED_IN_1_32)
    assert [site.hosts[name].calls.count("systemctl restart kubelet") for name in site.workers] == [2] * workers
    # The heartbeat outlives its run by a moment.
    leases = "/apis/coordination.k8s.io/v1/namespaces/clusterops-upgrade/leases"
    cluster.wait_until(
        lambda: not cluster.api.list(leases, labelSelector="upgrade.clusterops.io/kind=run"), "its Lease to go"
    )
    assert_finished(site, ansible)


def test_the_witness_sees_a_kubelet_that_gets_ahead(cluster):
    [node] = cluster.scene.nodes(1)
    server = cluster.api.get("/version")["gitVersion"]

    with VersionWitness(cluster.api) as witness:
        cluster.scene.reboot(node, kubelet_version="v1.99.0")

    assert witness.breaches == [
        "the kubelet of worker-1 became v1.99.0 while in service",
        f"the kubelet of worker-1 had v1.99.0, and the API server {server}",
    ]
