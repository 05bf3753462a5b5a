"""The ways to reach a cluster, with the examples of docs/connection.md."""

import base64
import contextlib
import json
import os
import select
import shutil
import socket
import socketserver
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import BaseHTTPRequestHandler

import pytest
import yaml

from ansible_collections.clusterops.upgrade.plugins.module_utils.core.failure import Failure
from ansible_collections.clusterops.upgrade.plugins.module_utils.kube import kubeconfig
from ansible_collections.clusterops.upgrade.plugins.module_utils.kube.client import Client
from ansible_collections.clusterops.upgrade.plugins.module_utils.kube.errors import Forbidden, Transient, Unreachable
from ansible_collections.clusterops.upgrade.plugins.modules import cluster_health_info, node_drain, node_schedulable
from plugins.module_utils.rehearsal.stage.control_plane import reserve_port
from plugins.module_utils.rehearsal.stage.pki import Authority
from tests.e2e import accounts, manual
from tests.e2e.calling import caller
from tests.e2e.ready.machine import Machine
from tests.sandbox import NODES, Fault, repetitions
from tests.sandbox.proxy import Proxy

BY_CONTEXT, THROUGH_A_HOST, IN_A_PLAY = map(yaml.safe_load, manual.blocks("docs/connection.md", "yaml"))
REVIEWS = "/apis/authentication.k8s.io/v1/selfsubjectreviews"
EXEC_API = "client.authentication.k8s.io/v1"

drain = caller(node_drain.OPERATION, names=["worker-1"], timeout=120)
cordon = caller(node_schedulable.OPERATION, names=["worker-1"], schedulable=False)


@pytest.fixture(autouse=True)
def _nothing_of_the_users(monkeypatch, tmp_path):
    monkeypatch.setattr("os.environ", {"HOME": str(tmp_path)})
    monkeypatch.setattr(kubeconfig, "SERVICE_ACCOUNT", tmp_path / "serviceaccount")


def identity(**options):
    with contextlib.closing(Client({"api_timeout": 10, **options})) as client:
        return client.retry(lambda: client.request("POST", REVIEWS, {}))["status"]["userInfo"]


def whoami(**options):
    return identity(**options)["username"]


def refusal(**options):
    with pytest.raises(Failure) as caught:
        identity(**options)
    # Waiting would not have helped, so it must not have waited.
    assert not isinstance(caught.value, Transient)
    return str(caught.value)


def config(sandbox, user=None, **settings):
    """The sandbox's kubeconfig as a dict, with another user's entry or more settings for its cluster."""
    document = json.loads(sandbox.kubeconfig.read_text())
    document["users"][0]["user"] = user or document["users"][0]["user"]
    document["clusters"][0]["cluster"].update(settings)
    return document


def kubectls_user(sandbox, folder, document):
    (folder / "for-kubectl").write_text(json.dumps(document))
    answer = sandbox.kubectl("auth", "whoami", "--kubeconfig", str(folder / "for-kubectl"), "-o", "json")
    return json.loads(answer)["status"]["userInfo"]["username"]


def plugin(folder, script, **settings):
    path = folder / "plugin"
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o700)
    return {"exec": {"apiVersion": EXEC_API, "command": str(path), **settings}}


def credential(**status):
    return json.dumps({"apiVersion": EXEC_API, "kind": "ExecCredential", "status": status})


def new_token(cluster):
    cluster.service_account(accounts.NAMESPACE, "rollout")
    return cluster.access(accounts.ROLLOUT).token


def test_the_pods_own_account_is_the_last_resort(cluster, monkeypatch):
    accounts.install(cluster, accounts.ROLLOUT)
    assert "there is no kubeconfig in ~/.kube/config" in refusal()
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(cluster.admin.port))
    assert "no pod's service account is mounted" in refusal()

    mounted = kubeconfig.SERVICE_ACCOUNT
    mounted.mkdir()
    shutil.copy(cluster.admin.ca_cert, mounted / "ca.crt")
    (mounted / "namespace").write_text(accounts.NAMESPACE)
    (mounted / "token").write_text("expired")
    with contextlib.closing(Client({})) as client:
        # As the kubelet does.
        (mounted / "token").write_text(new_token(cluster))
        assert client.request("POST", REVIEWS, {})["status"]["userInfo"]["username"] == accounts.ROLLOUT
        assert client.connection.target.namespace == accounts.NAMESPACE

    assert "missing cannot be read" in refusal(kubeconfig=str(mounted / "missing"))
    assert "has no context named 'prod'" in refusal(context="prod")
    (mounted.parent / ".kube").mkdir()
    shutil.copy(cluster.kubeconfig, mounted.parent / ".kube/config")
    assert whoami() == "admin"


def test_client_certificates(sandbox, tmp_path):
    embedded, access = sandbox.account("carol"), sandbox.access("carol")
    files = {"client_cert": str(access.client_cert), "client_key": str(access.client_key)}
    for path in (access.client_cert, access.client_key):
        shutil.copy(path, tmp_path)
    relative = {"client-certificate": access.client_cert.name, "client-key": access.client_key.name}
    (tmp_path / "config").write_text(json.dumps(config(sandbox, relative)))

    assert whoami(kubeconfig=str(embedded)) == "carol"
    assert whoami(kubeconfig=str(tmp_path / "config")) == "carol"
    assert whoami(host=access.server, ca_cert=str(access.ca_cert), **files) == "carol"
    assert whoami(kubeconfig=str(sandbox.kubeconfig), **files) == "carol"
    assert "client certificate and key cannot be loaded" in refusal(
        host=access.server, client_cert=files["client_cert"]
    )
    pasted = access.client_key.read_text()
    assert pasted.split()[5] not in refusal(host=access.server, **{**files, "client_key": pasted})


def test_the_server_is_verified_unless_that_is_plainly_waived(sandbox):
    sandbox.account("stranger")
    wrong = str(sandbox.access("stranger").client_cert)
    untrusted = {"certificate-authority-data": ""}
    lax = config(sandbox, **untrusted, **{"insecure-skip-tls-verify": True})

    assert whoami(kubeconfig=lax) == whoami(kubeconfig=config(sandbox, **untrusted), validate_certs=False) == "admin"
    assert whoami(kubeconfig=config(sandbox, **{"tls-server-name": "localhost"})) == "admin"
    for options in (
        {"kubeconfig": config(sandbox, **untrusted)},
        {"kubeconfig": config(sandbox, **untrusted, **{"insecure-skip-tls-verify": "false"})},
        {"kubeconfig": config(sandbox, **{"tls-server-name": "another.example"})},
        {"kubeconfig": lax, "validate_certs": True},
        {"kubeconfig": lax, "ca_cert": wrong},
    ):
        assert "is not trusted" in refusal(**options)


def test_an_intermediate_authority_is_enough(sandbox, tmp_path):
    def authority(name, issuer=None):
        (tmp_path / name).mkdir()
        return Authority(tmp_path / name, name, issuer)

    root = authority("root")
    intermediate, sibling = authority("intermediate", root), authority("sibling", root)
    with Proxy(sandbox.admin, intermediate.issue("server"), tmp_path) as server:
        trusted, other = (
            config(server, **{"certificate-authority-data": "", "certificate-authority": str(signer.certificate)})
            for signer in (intermediate, sibling)
        )

        assert kubectls_user(sandbox, tmp_path, trusted) == whoami(kubeconfig=trusted) == "admin"
        assert "is not trusted" in refusal(kubeconfig=other)


def test_a_files_credentials_are_not_sent_in_the_clear(sandbox):
    options = {"kubeconfig": str(sandbox.kubeconfig), "host": f"http://127.0.0.1:{sandbox.admin.port}"}
    assert kubeconfig.resolve(options).user == {}


def test_an_exec_plugin_gives_a_token_or_a_certificate(sandbox, tmp_path):
    sandbox.account("erin")
    access, asked = sandbox.access("erin"), tmp_path / "asked"
    pair = credential(clientCertificateData=access.client_cert.read_text(), clientKeyData=access.client_key.read_text())
    script = f'printf %s "$KUBERNETES_EXEC_INFO" > {asked}; printf %s "$ANSWER$1"'
    by_token = plugin(
        tmp_path,
        script,
        env=[{"name": "ANSWER", "value": credential(token=sandbox.admin.token)}],
        provideClusterInfo=True,
    )

    assert whoami(kubeconfig=config(sandbox, by_token), ca_cert=str(access.ca_cert)) == "admin"
    told = json.loads(asked.read_text())["spec"]["cluster"]
    assert base64.b64decode(told["certificate-authority-data"]) == access.ca_cert.read_bytes()
    by_certificate = plugin(tmp_path, script, args=[pair])
    assert whoami(kubeconfig=config(sandbox, by_certificate)) == "erin"
    assert whoami(kubeconfig=config(sandbox, {**by_certificate, "token": sandbox.admin.token})) == "admin"


@pytest.mark.parametrize(
    ("script", "settings", "message"),
    [
        ("echo session expired >&2; exit 3", {}, "exited with 3: session expired"),
        ("", {"command": "no-such-plugin", "installHint": "Get it from IT."}, "No such file or directory. Get it"),
        ("echo a-secret-token", {}, "printed no ExecCredential"),
        ("", {"env": ["A=B"]}, "a field of the wrong form"),
    ],
)
def test_a_plugin_that_fails_is_named_and_nobody_goes_on_anonymously(sandbox, tmp_path, script, settings, message):
    said = refusal(kubeconfig=config(sandbox, plugin(tmp_path, script, **settings)))
    assert message in said
    assert "a-secret-token" not in said


def test_an_auth_providers_token_is_used_as_it_is(sandbox):
    def provider(**settings):
        return config(sandbox, {"auth-provider": {"name": "oidc", "config": settings}})

    assert whoami(kubeconfig=provider(**{"id-token": sandbox.admin.token})) == "admin"
    assert "log in again" in refusal(kubeconfig=provider(**{"id-token": "expired"}))
    assert "holds no token" in refusal(kubeconfig=provider())


def test_a_token_that_expires_mid_drain_is_renewed(cluster, tmp_path):
    accounts.install(cluster, accounts.ROLLOUT)
    cluster.scene.nodes(1)
    cluster.scene.deployment("web", 3, budget={"maxUnavailable": 1})
    cluster.scene.nodes(["worker-2"])
    first, answer, calls = new_token(cluster), tmp_path / "answer", tmp_path / "calls"
    answer.write_text(credential(token=first))
    user = plugin(tmp_path, f'echo >> {calls}; read -r line < {answer}; printf %s "$line"')

    with cluster.proxy(accounts.ROLLOUT) as proxy:

        def expire(exchange):
            answer.write_text(credential(token=new_token(cluster)))
            proxy.add(Fault(when=lambda seen: first in seen.headers["Authorization"], status=401, times=None))
            proxy.break_watches()

        proxy.add(Fault("POST", "/eviction", skip=1, before=expire))
        (tmp_path / "config").write_text(json.dumps(config(proxy, user)))
        result = drain(tmp_path / "config")

    assert len(result["evicted"]) >= 3
    assert 401 in {exchange.status for exchange in proxy.requests}
    assert calls.read_text() == "\n\n"


def test_a_renewal_takes_no_token_from_a_file_that_now_names_another_server(sandbox, tmp_path):
    path = tmp_path / "config"
    with sandbox.proxy() as proxy:
        path.write_text(json.dumps(config(proxy, {"token": "expired"})))
        with contextlib.closing(Client({"kubeconfig": str(path)})) as client:
            shutil.copy(sandbox.kubeconfig, path)
            with pytest.raises(Failure, match="401"):
                client.get(NODES)
    assert {exchange.headers["Authorization"] for exchange in proxy.requests} == {"Bearer expired"}


@contextlib.contextmanager
def http_proxy(sandbox, login):
    """Tunnels to the sandbox alone, whatever is asked for. Yields its address, and what was asked for."""
    asked = []

    class Tunnel(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            is_known = self.headers["Proxy-Authorization"] == f"Basic {base64.b64encode(login.encode()).decode()}"
            asked.append(self.path)
            self.send_response_only(200 if is_known else 407)
            self.end_headers()
            with socket.create_connection(("127.0.0.1", sandbox.admin.port)) as server, contextlib.suppress(OSError):
                other = {server: self.connection, self.connection: server}
                while is_known and (ready := select.select(other, [], [], 30)[0]) and (data := ready[0].recv(65536)):
                    other[ready[0]].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"127.0.0.1:{proxy.server_address[1]}", asked
        finally:
            proxy.shutdown()


def test_an_http_proxy(sandbox):
    with http_proxy(sandbox, "me:p@ss") as (address, asked):
        assert whoami(kubeconfig=config(sandbox), proxy=f"me:p%40ss@{address}") == "admin"
        assert whoami(kubeconfig=config(sandbox, **{"proxy-url": f"http://me:p%40ss@{address}"})) == "admin"
        said = refusal(kubeconfig=config(sandbox), proxy=f"http://me:mistyped@{address}")

    assert asked == [f"127.0.0.1:{sandbox.admin.port}"] * 3
    assert "through the proxy: Tunnel connection failed: 407" in said
    assert "mistyped" not in said
    assert "The proxy cannot be used" in refusal(kubeconfig=config(sandbox), proxy=f"ftp://{address}")


@contextlib.contextmanager
def socks_proxy(sandbox, login=""):
    reservation = reserve_port()
    address = reservation.getsockname()
    # By default it would let an address in again once that has logged in.
    command = [sys.executable, "-m", "pproxy", "--auth", "0", "-l", f"socks5://127.0.0.1:{address[1]}{login}"]

    def is_listening():
        with socket.socket() as client:
            return client.connect_ex(address) == 0

    with reservation, subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            sandbox.wait_until(is_listening, "the SOCKS proxy")
            yield f"127.0.0.1:{address[1]}"
        finally:
            process.kill()


def test_a_socks_proxy_resolves_the_servers_name(sandbox, tmp_path, monkeypatch):
    def only_the_proxy_knows_names(resolve, host, *rest, **more):
        assert host == "127.0.0.1"
        return resolve(host, *rest, **more)

    def through(proxy):
        return config(sandbox, server=f"https://localhost:{sandbox.admin.port}", **{"proxy-url": f"socks5://{proxy}"})

    monkeypatch.setattr(socket, "getaddrinfo", partial(only_the_proxy_knows_names, socket.getaddrinfo))
    with socks_proxy(sandbox) as plain, socks_proxy(sandbox, "#me:p$ss") as guarded:
        for document in (through(plain), through(f"me:p%24ss@{guarded}")):
            assert kubectls_user(sandbox, tmp_path, document) == whoami(kubeconfig=document) == "admin"
    with pytest.raises(Unreachable, match="through the proxy") as caught:
        identity(kubeconfig=through(f"me:secret@{guarded}"), api_timeout=0)
    assert "secret" not in str(caught.value)

    monkeypatch.setitem(sys.modules, "urllib3.contrib.socks", None)
    assert "needs the Python package PySocks" in refusal(kubeconfig=through(plain))


def test_a_socks_proxy_that_refuses_is_not_asked_again(sandbox):
    class Refuse(socketserver.StreamRequestHandler):
        """pproxy only hangs up. This is RFC 1928's "no acceptable methods"."""

        def handle(self):
            self.rfile.read(3)
            self.wfile.write(b"\x05\xff")

    with socketserver.TCPServer(("127.0.0.1", 0), Refuse) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        said = refusal(kubeconfig=config(sandbox), proxy=f"socks5://127.0.0.1:{proxy.server_address[1]}")

    assert "Correct the proxy's URL and login" in said


def test_impersonation(sandbox):
    plain = str(sandbox.account("dave"))
    seen = identity(kubeconfig=config(sandbox), impersonate_user="zoë", impersonate_groups=["a", "b"])
    fully = {"token": sandbox.admin.token, "as": "bob", "as-uid": "7", "as-user-extra": {"acme.com/team": ["x", "y"]}}
    from_file = identity(kubeconfig=config(sandbox, fully))

    assert (seen["username"], seen["groups"]) == ("zoë", ["a", "b", "system:authenticated"])
    assert (from_file["uid"], from_file["extra"]) == ("7", {"acme.com/team": ["x", "y"]})
    assert "cannot impersonate" in refusal(kubeconfig=plain, impersonate_user="admin")
    assert "Set impersonate_user too" in refusal(kubeconfig=plain, impersonate_groups=["a"])
    assert "line break" in refusal(kubeconfig=plain, impersonate_user="a\nb")


def test_only_a_server_that_is_starting_is_asked_again_after_a_403(sandbox):
    with sandbox.proxy() as proxy, contextlib.closing(Client({"kubeconfig": str(proxy.kubeconfig)})) as client:
        proxy.add(Fault(status=403, times=4))
        assert client.get(NODES)["kind"] == "NodeList"

        proxy.add(Fault(path="/readyz", status=404, times=None))
        proxy.add(Fault(status=403, times=None))
        with pytest.raises(Forbidden):
            client.get(NODES)


def test_several_paths_merge_and_the_first_wins(sandbox, tmp_path, monkeypatch):
    whole = config(sandbox)
    other = json.loads(sandbox.account("frank").read_text())
    context = {"name": "frank", "context": {"cluster": "sandbox", "user": "frank"}}
    parts = {
        "a": {"clusters": whole["clusters"], "current-context": "frank"},
        "b": {"users": other["users"], "contexts": [context]},
        "c": {**whole, "clusters": [{"name": "sandbox", "cluster": {}}]},
    }
    for name, part in parts.items():
        (tmp_path / name).write_text(yaml.safe_dump(part))
    monkeypatch.setenv("KUBECONFIG", f":{tmp_path}/a:{tmp_path}/b:{tmp_path}/c")

    assert (whoami(), whoami(context="sandbox")) == ("frank", "admin")
    assert "no context named 'prod'; it has frank, sandbox" in refusal(context="prod")
    assert f"{tmp_path}/gone cannot be read" in refusal(kubeconfig=f"~/gone:{sandbox.kubeconfig}")


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("", "home"),
        ("missing:a:b", "a"),
        ("empty::b:a", "b"),
        ("unchosen:b", "b"),
        ("namesake:a", "namesake"),
        ("~/a:b", "b"),
        ("missing", None),
        (":", None),
        (".kube:a", None),
        ("a/below:b", None),
        ("a:broken", None),
    ],
)
def test_the_variable_leads_where_it_leads_kubectl(sandbox, tmp_path, monkeypatch, listed, expected):
    def document(name, server, current):
        contexts = [{"name": name, "context": {"cluster": name}}]
        clusters = [{"name": name, "cluster": {"server": f"https://127.0.0.1:{sandbox.admin.port}/{server}"}}]
        return json.dumps({"current-context": current, "contexts": contexts, "clusters": clusters})

    (tmp_path / ".kube").mkdir()
    for name, text in {
        ".kube/config": document("home", "home", "home"),
        "a": document("a", "a", "a"),
        "b": document("b", "b", "b"),
        "unchosen": document("c", "c", ""),
        "namesake": document("a", "namesake", ""),
        "empty": "",
        "broken": "{",
    }.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KUBECONFIG", listed)

    view = [sandbox.kubectl_path, "config", "view", "--minify", "-o", "jsonpath={.clusters[0].cluster.server}"]
    theirs = subprocess.run(view, env=os.environ, capture_output=True, text=True, check=False).stdout
    ours = ""
    with contextlib.suppress(Failure):
        ours = kubeconfig.resolve({}).cluster["server"]

    assert ours == theirs
    assert (ours.rpartition("/")[2] or None) == expected


def test_a_shipped_module_reads_the_variable_from_where_the_user_stands(cluster, ansible):
    ansible.write("mine", cluster.kubeconfig.read_text())
    play = {"hosts": "localhost", "gather_facts": False, "tasks": [{"clusterops.upgrade.cluster_health_info": {}}]}

    outcome = ansible.run(
        ansible.write("plays/look.yml", [play]), {"clusterops_in_worker": False}, env={"KUBECONFIG": "mine"}
    )

    assert outcome.results[0]["cluster"]["server"] == cluster.admin.server


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_kubeconfig_as_windows_saves_it(sandbox, tmp_path, encoding):
    (tmp_path / "config").write_bytes(yaml.safe_dump(config(sandbox)).replace("\n", "\r\n").encode(encoding))
    assert whoami(kubeconfig=str(tmp_path / "config")) == "admin"


def test_cluster_uid_refuses_any_other_cluster(cluster):
    cluster.scene.nodes(1)
    uid = cluster.api.get("/api/v1/namespaces/kube-system")["metadata"]["uid"]

    assert f"is the cluster {uid}, not another" in cordon(cluster, cluster_uid="another", fails=True)["msg"]
    assert not cluster.audit.writes("admin")
    assert cordon(cluster, cluster_uid=uid)["changed"]


def test_a_drain_outlasts_an_api_server_that_is_away(cluster):
    account = accounts.install(cluster, accounts.ROLLOUT)
    cluster.scene.nodes(1)
    cluster.scene.deployment("web", 2, budget={"maxUnavailable": 1})

    with ThreadPoolExecutor(1) as pool:
        # With nowhere to go, the first pod's replacement keeps the budget spent.
        draining = pool.submit(drain, account)
        cluster.wait_until(lambda: len(cluster.scene.pods_on("worker-1")) == 1, "the first pod to go")
        cluster.stop_api_server()
        try:
            with pytest.raises(Unreachable, match="raise api_timeout"):
                identity(kubeconfig=str(account), api_timeout=1)
        finally:
            cluster.start_api_server()
        cluster.scene.nodes(["worker-2"])

        assert len(draining.result()["evicted"]) >= 2


def test_no_credential_shows_at_any_verbosity(cluster, ansible):
    cluster.scene.nodes(1)
    keyed = json.loads(cluster.account("grace").read_text())
    token, key = cluster.admin.token, keyed["users"][0]["user"]["client-key-data"]
    by_option = {"host": cluster.admin.server, "ca_cert": cluster.admin.ca_cert, "api_key": token}
    with http_proxy(cluster, "me:proxy-password") as (address, _asked):
        ways = {
            "works": {"kubeconfig": config(cluster), "proxy": f"http://me:proxy-password@{address}"},
            "is_forbidden": {"kubeconfig": keyed},
            "is_misspelt": {**by_option, "kubeconfig": keyed, "nodes": "worker-1"},
        }
        tasks = [
            {
                "clusterops.upgrade.node_cordon_info": f"{{{{ {way} }}}}",
                "vars": {"clusterops_in_worker": in_worker},
                "ignore_errors": True,
            }
            for in_worker in (True, False)
            for way in ways
        ]
        outcome = ansible.run(tasks, None, "-vvvv", "--diff", "-e", f"@{ansible.write('secrets.yml', ways)}")
        role = ansible.run(
            "upgrade.yml",
            None,
            "-vvvv",
            "-e",
            f"@{ansible.write('role.yml', {'clusterops_connection': ways['works']})}",
        )

    assert [task.status for task in outcome.tasks] == ["ok", "failed", "failed"] * 2
    for run in (outcome, role):
        assert not [secret for secret in (token, key, "proxy-password") if secret in run.output + str(run.results)]


def test_the_examples_choose_a_context_and_keep_to_its_cluster(cluster, ansible):
    cluster.scene.nodes(1)
    document = json.loads(accounts.install(cluster, accounts.READ).read_text())
    document["contexts"][0]["name"] = "prod"
    ansible.write("home/clusters/kubeconfig", document)

    outcome = ansible.run(IN_A_PLAY, BY_CONTEXT, env={"KUBECONFIG": None})
    by_variable = {"K8S_AUTH_KUBECONFIG": "home/clusters/kubeconfig", "K8S_AUTH_CONTEXT": "prod"}
    example = [{**task, "environment": by_variable} for task in yaml.safe_load(cluster_health_info.EXAMPLES)]
    results = outcome.results + ansible.run(example).results

    assert [result["cluster"]["context"] for result in results] == ["prod"] * 3
    assert not cluster.audit.requests("admin")


@pytest.mark.chaos
def test_a_host_that_alone_holds_the_kubeconfig(cluster, ansible, tmp_path):
    cluster.scene.nodes(1)
    with contextlib.closing(Machine(tmp_path / "master", None)) as machine:
        path = THROUGH_A_HOST["clusterops_connection"]["kubeconfig"]
        machine.write(path.lstrip("/"), accounts.install(cluster, accounts.ROLLOUT).read_text())
        inventory = ansible.write("hosts.yml", {"all": {"hosts": {"master-1": machine.variables}}})

        def run(playbook, fails=False, **variables):
            arguments = (playbook, {**THROUGH_A_HOST, **variables}, "-i", str(inventory))
            return ansible.run(*arguments, env={"KUBECONFIG": None}, fails=fails)

        assert "kubernetes and jsonpatch" in run(IN_A_PLAY, fails=True).output
        machine.lend_libraries()
        assert list(run(IN_A_PLAY).results[0]["health"]["nodes"]) == ["worker-1"]

        # Each of a rollout's tasks is shipped, which takes seconds.
        for _round in range(repetitions(few=0, full=1)):
            cluster.scene.pod("bare", "worker-1")
            run("drain_batch.yml", drain_batch_nodes="worker-1", drain_batch_force=True)
            assert (cluster.scene.pods_on("worker-1"), cluster.scene.cordoned()) == ([], [])
            assert "pods/eviction" in {request.resource for request in cluster.audit.writes(accounts.ROLLOUT)}
