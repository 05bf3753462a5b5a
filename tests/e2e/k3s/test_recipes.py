import contextlib
import sqlite3
import stat
from pathlib import Path

import pytest

from tests.e2e.etcd.support import Members
from tests.e2e.k3s.support import IMAGES, K3S, install, mirror, program, publish, running
from tests.sandbox import NODES, wait_until

OLD_K3S, OLD_RKE2 = "v1.32.3+k3s1", "v1.32.3+rke2r1"
REPOSITORY = "https://me:hunter2@10.1.32.1/rke2/stable/{}/centos/9/x86_64"
SERVER = ("survey", "prepare", "snapshot", "etcd_health", "node")


@pytest.fixture(name="releases")
def releases_fixture(tmp_path):
    return tmp_path / "releases"


@pytest.fixture(name="url")
def url_fixture(releases):
    with mirror(releases, {"v1.33": "v1.33.4+k3s1"}) as url:
        yield url


@pytest.fixture(name="host")
def host_fixture(machine, url):
    """Whatever a test leaves unset, no host looks further than the mirror."""

    def host(name, version, unit, start, hop, steps=("survey", "prepare", "node"), files=(), source=url, **site):
        # ansible-core 2.16 works all of it out for the survey, which has no offers yet.
        node = {"hops": [hop], "version": "{{ __upgrade_offered | default(['']) | max }}", "folder": "/backups/hop"}
        variables = {"node": node, "steps": steps, "upgrade_mirror": source}
        return install(machine(name, None, variables, files), version, unit, start, **site)

    return host


@pytest.fixture(name="upgrade")
def upgrade_fixture(ansible, url):
    def upgrade(*arguments, **variables):
        """Each host's steps. Returns the errors by host."""
        role = {"name": "clusterops.upgrade.upgrade", "tasks_from": "recipes/k3s/{{ step }}.yml"}
        task = {"include_role": role, "loop": "{{ steps }}", "loop_control": {"loop_var": "step"}}
        play = {"hosts": "all", "gather_facts": False, "strategy": "free", "tasks": [task]}
        variables.update(node_name="{{ inventory_hostname }}", __upgrade_channels=f"{url}/channels")
        variables["__upgrade_node"] = "{{ node }}"
        outcome = ansible.run([play], variables, "-i", "inventory.yml", *arguments, fails=None)
        assert outcome.tasks, outcome
        assert "hunter2" not in str([task.result for task in outcome.tasks])
        return {task.host: str(task.result) for task in outcome.tasks if task.status in ("failed", "unreachable")}

    return upgrade


def private_files(machine):
    (folder,) = (machine.root / "backups").iterdir()
    assert {stat.S_IMODE(path.stat().st_mode) for path in folder.iterdir()} == {0o600}
    return {path.name: path for path in folder.iterdir()}


def test_one_command_upgrades_a_k3s_server_with_sqlite(cluster, ansible, machine, releases, url):
    target = cluster.api.get("/version")["gitVersion"]
    old, new = f"{target.rpartition('.')[0]}.0+k3s1", f"{target}+k3s1"
    publish(releases, new)
    unit = "ExecStart=/opt/bin/k3s \\\n    server \\\n\t'--data-dir' \\\n\t'/data' \\\n\t'--token=hunter2' \\\n"
    files = {"etc/systemd/system/k3s.service": unit, "data/server/token": "hunter2\n", "data/server/db/state.db": ""}
    start = "/opt/bin/k3s server --data-dir /data --token=hunter2"
    server = install(machine("server", None, {"upgrade_mirror": url}, files), old, "k3s.service", start)
    cluster.scene.nodes(["server"], labels={"node-role.kubernetes.io/control-plane": "true"})

    def report(version):
        cluster.api.patch(f"{NODES}/server/status", {"status": {"nodeInfo": {"kubeletVersion": version}}})

    report(old)
    with contextlib.closing(sqlite3.connect(server.root / "data/server/db/state.db")) as live:
        live.executescript("PRAGMA journal_mode = WAL; CREATE TABLE kine (name); INSERT INTO kine VALUES ('logged')")
        variables = {"upgrade_version": target, "upgrade_backup_dir": "/backups"}
        run = ansible.start("upgrade.yml", variables, "-i", "inventory.yml")
        wait_until(lambda: running(server) or "PLAY RECAP" in run.output, "the restart", timeout=300)
        assert cluster.scene.cordoned() == ["server"], run.output
        report(running(server))
        outcome = run.wait()

    assert (outcome.rc, running(server), cluster.scene.cordoned()) == (0, new, []), outcome
    assert "hunter2" not in str([task.result for task in outcome.tasks])
    assert (server.root / "etc/systemd/system/k3s.service").read_text() == unit
    assert not (server.root / "data/upgrade").exists()
    saved = private_files(server)
    assert saved.pop("state.db.token").read_text() == "hunter2\n"
    with contextlib.closing(sqlite3.connect(saved.pop("state.db"))) as copy:
        assert copy.execute("SELECT name FROM kine").fetchall() == [("logged",)]
    assert not saved


def test_rke2_keeps_its_tarball_with_images_or_its_rpms(host, upgrade, releases, tmp_path):
    for version in ("v1.33.4+rke2r1", "v1.33.4+rke2r3"):
        publish(releases, version)
    data = "var/lib/rancher/rke2"
    repository = {"etc/yum.repos.d/rancher-rke2.repo": f"[rke2]\nbaseurl={REPOSITORY.format('1.32')}\n"}
    offered = {REPOSITORY.format("1.33"): ["1.33.3~rke2r1", "1.33.4~rke2r1"]}
    # The second `node` is a run that was cut off just before its end.
    steps = ("survey", "prepare", "node", "node")
    start = "/usr/bin/rke2 agent"
    agent = host("rpm", OLD_RKE2, "rke2-agent.service", start, "v1.33", steps, repository, repositories=offered)

    with Members(tmp_path / "etcd", ["a"]) as etcd:
        names = (f"{data}/server/tls/etcd/{name}" for name in ("server-ca.crt", "client.crt", "client.key"))
        files = {
            **{name: Path(path).read_text() for name, path in zip(names, etcd.files.values())},
            f"{data}/server/db/etcd/config": f"listen-client-http-urls: {etcd.urls['a']}\n",
            f"{data}/server/token": "hunter2\n",
            f"{data}/agent/images/{IMAGES}": "old",
        }
        start = "/opt/rke2/bin/rke2 server"
        server = host("tarball", OLD_RKE2, "rke2-server.service", start, "v1.33.4", SERVER, files, source="releases")
        assert upgrade() == {}

    assert (running(server), running(agent)) == ("v1.33.4+rke2r3", "v1.33.4+rke2r1")
    assert (server.root / data / "agent/images" / IMAGES).read_text() == program("v1.33.4+rke2r3")
    assert set(private_files(server)) == {"etcd.db", "etcd.db.token"}


def test_what_is_wrong_is_found_before_the_program_is_replaced(host, upgrade, releases, url):
    publish(releases, "v1.33.1+k3s1")
    (releases / "v1.33.1+k3s1" / K3S).write_text(program("v1.33.1+k3s1") + "# damaged\n")
    publish(releases, "v1.33.2+k3s1", really="v1.34.2+k3s1")
    unpacked = {"var/lib/rancher/k3s/agent/images/k3s-airgap-images.tar": ""}
    cases = {
        "download": ("did not match", {"hop": "v1.33.1+k3s1"}),
        "copy": ("did NOT match", {"hop": "v1.33.1+k3s1", "source": "releases"}),
        "mislabelled": ("k3s version v1.34.2", {"hop": "v1.33.2+k3s1"}),
        "images": ("needs k3s-airgap-images.tar", {"hop": "v1.33.2+k3s1", "files": unpacked}),
        "unpinned": ("cannot say which patch", {"hop": "v1.33"}),
        "password": ("with no password", {"hop": "v1.33.2", "source": url.replace("//", "//me:hunter2@")}),
        "no-unit": ("one enabled systemd unit", {"hop": "v1.33.2", "unit": "k3s.timer"}),
    }
    agent = {"version": OLD_K3S, "unit": "k3s-agent.service", "start": "/usr/local/bin/k3s agent"}
    machines = [host(name, **{**agent, **settings}) for name, (_message, settings) in cases.items()]

    errors = upgrade()

    for name, (message, _settings) in cases.items():
        assert message in errors[name]
    assert {(item.root / "usr/local/bin/k3s").read_text() for item in machines} == {program(OLD_K3S)}
    assert not any(map(running, machines))


def test_a_channels_release_that_does_not_start_fails_the_node(host, upgrade, releases, url):
    publish(releases, "v1.33.4+k3s1")
    start = "/usr/local/bin/k3s agent"
    host("agent", OLD_K3S, "k3s-agent.service", start, "v1.33", files={"broken": ""}, source="")

    error = upgrade(__upgrade_releases=url)["agent"]

    assert "did not start on agent with v1.33.4+k3s1" in error
    assert "journalctl -u k3s-agent.service" in error
