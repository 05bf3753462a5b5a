"""The sandbox as a whole."""

from __future__ import annotations

import contextlib
import dataclasses
import subprocess
import tempfile
import threading
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path

from plugins.module_utils.rehearsal.stage import binaries
from plugins.module_utils.rehearsal.stage.access import Access
from plugins.module_utils.rehearsal.stage.api import NODES, Object
from plugins.module_utils.rehearsal.stage.keeper import Keeper
from plugins.module_utils.rehearsal.stage.kubelets.process import TIMING_FILE, start_kubelets
from plugins.module_utils.rehearsal.stage.kubelets.timing import Timing
from plugins.module_utils.rehearsal.stage.waiting import wait_until

from .plane import SandboxPlane
from .proxy import Proxy
from .rivals import Rivals
from .scene import Scene
from .sweeper import Sweeper
from .watcher import Watcher

ROOT = Path(__file__).resolve().parents[2]
_RBAC = "/apis/rbac.authorization.k8s.io/v1"


class Sandbox:
    """A real control plane with simulated kubelets, which runs while this is entered.

    `api` (an `Api`) and `scene` (a `Scene`) are the test's own hands, which `audit` (an `Audit`) does not count. `user`
    and `kubeconfig` say whom the code under test acts as: `admin`, who has a token, until `act_as` names another.

    Its processes and its folder go when the process that started it ends, even by `kill -9`. Several can run side by
    side. docs/sandbox.md has the variables that choose its programs.
    """

    wait_until = staticmethod(wait_until)

    def __init__(
        self, version: str | None = None, timing: Timing | None = None, frugal: bool = False, large: bool = False
    ) -> None:
        """A `frugal` one keeps each server to one core, for running beside others.

        Over 100 nodes need a `large` one, whose node controller never notices a silent kubelet.
        """
        self._large = large
        self._frugal = frugal
        self._binaries = binaries.install(version)
        self._timing = timing or Timing()
        self._furnished_by: Callable[[Sandbox], object] | None = None
        self._furniture: dict[str, str] = {}
        self._restarting = threading.Lock()

    def __enter__(self) -> Sandbox:
        with contextlib.ExitStack() as stack:
            self.directory = Path(tempfile.mkdtemp(prefix="clusterops-sandbox-"))
            self._keeper = stack.enter_context(contextlib.closing(Keeper(self.directory)))
            self._plane = SandboxPlane(self._binaries, self.directory, self._keeper, self._frugal, self._large)
            stack.callback(self._plane.close)
            self._plane.start()
            self.api = self._plane.api
            self.audit, self.storage = self._plane.audit, self._plane.storage
            self.admin = self._plane.admin
            self.authority = self._plane.authority
            self.etcd_url, self.etcd_authority = self._plane.etcd_url, self._plane.etcd_authority
            self.etcd_peer = self._plane.etcd_peer
            self._accounts = {"admin": (self.admin, self.admin.write_kubeconfig(self.directory / "kubeconfig"))}
            self.act_as("admin")
            # In a folder of its own, to go on a PATH: beside the original lie a real kubeadm and a real kubelet.
            self.kubectl_path = self.directory / "bin" / "kubectl"
            self.kubectl_path.parent.mkdir()
            self.kubectl_path.symlink_to(self._binaries / "kubectl")
            self.scene = Scene(self.api)
            self._sweeper = Sweeper(self.api, self.storage)
            self.set_timing()
            start_kubelets(self._keeper, self._plane.internal)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def reset(self, furnish: Callable[[Sandbox], object] | None = None) -> None:
        """Delete every object made since the start, finalizers or not, and go back to the first timing and no audit.

        Changes to built-in objects are not undone. `furnish` then adds objects, such as accounts. To save time they
        stay for as long as each reset is given the same function, and none of them has changed.
        """
        if "kube-apiserver" not in self.processes():
            self.start_api_server()
        self.set_timing()
        if furnish is self._furnished_by and self._furniture.items() <= self._sweeper.additions().items():
            self._sweeper.sweep(but=self._furniture)
        else:
            self._sweeper.sweep()
            if furnish:
                furnish(self)
                self._plane.wait_for_namespaces()
            self._furnished_by, self._furniture = furnish, self._sweeper.additions() if furnish else {}
        self.audit.clear()

    def processes(self) -> dict[str, int]:
        """Process ids by name. Raises, with its log, if one has crashed."""
        return self._keeper.running()

    def set_timing(self, **seconds: float) -> None:
        """Change `start`, `stop`, `reboot` or `heartbeat` from what the sandbox began with, until the next reset."""
        dataclasses.replace(self._timing, **seconds).save(self.directory / TIMING_FILE)

    def kubectl(self, *arguments: str, stdin: str | None = None, check: bool = True) -> str:
        """Run kubectl as `admin`, and return what it printed; with `check=False`, its errors too."""
        done = subprocess.run(
            [self.kubectl_path, *arguments],
            env={"HOME": str(self.directory), "KUBECONFIG": str(self._accounts["admin"][1])},
            input=stdin or "",
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        if check and done.returncode:
            raise RuntimeError(f"kubectl {' '.join(arguments)} failed: {done.stderr}")
        return done.stdout if check else done.stdout + done.stderr

    def stop_api_server(self) -> None:
        """A hard stop. The controllers stop and start with it."""
        self._plane.stop_api_server()

    def start_api_server(self) -> None:
        self._plane.start_api_server()

    def restart_api_server(self) -> None:
        with self._restarting:
            self.stop_api_server()
            self.start_api_server()

    def change_version(self, version: str) -> None:
        """Restart the API server, controller manager and scheduler from this minor version, on the same etcd.

        The kubelets keep theirs. `reset` does not undo it, so use a sandbox of your own.
        """
        with self._restarting:
            self._plane.change_binaries(binaries.install(version))

    def replace_etcd(self, data: Path) -> None:
        """Restart the control plane on another data folder, whose member is `default` at `etcd_peer`."""
        self._plane.replace_etcd(data)

    def account(self, name: str, rules: Sequence[Object] = (), groups: Sequence[str] = ()) -> Path:
        """Return the kubeconfig of a new user with a client certificate, who may do what the RBAC `rules` allow."""
        certificate, key = self._plane.authority.issue(name, groups)
        access = Access(name, self.admin.port, self.admin.ca_cert, client_cert=certificate, client_key=key)
        if rules:
            self.grant(name, rules)
        return self._remember(access)

    def grant(self, user: str, rules: Sequence[Object]) -> None:
        """Add these RBAC rules to what a user may do, in every namespace, until the next reset."""
        # The authorizer reads from caches. Once it allows this made-up path, it has the role and its binding.
        marker = f"/sandbox/{uuid.uuid4()}"
        metadata = {"name": marker.replace("/", ":")[1:]}
        role = {"metadata": metadata, "rules": [*rules, {"nonResourceURLs": [marker], "verbs": ["get"]}]}
        binding = {
            "metadata": metadata,
            "roleRef": {"kind": "ClusterRole", **metadata},
            "subjects": [{"kind": "User", "name": user}],
        }
        self.api.create(f"{_RBAC}/clusterroles", role)
        self.api.create(f"{_RBAC}/clusterrolebindings", binding)
        review = {"spec": {"user": user, "nonResourceAttributes": {"path": marker, "verb": "get"}}}
        wait_until(
            lambda: self.api.create("/apis/authorization.k8s.io/v1/subjectaccessreviews", review)["status"]["allowed"],
            f"the permissions of {user}",
        )

    def service_account(self, namespace: str, name: str) -> Path:
        """Return a kubeconfig with a token for a ServiceAccount that exists."""
        answer = self.api.create(f"/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token", {"spec": {}})
        user = f"system:serviceaccount:{namespace}:{name}"
        return self._remember(dataclasses.replace(self.admin, user=user, token=answer["status"]["token"]))

    def act_as(self, user: str) -> None:
        """Have `kubeconfig` and `proxy` stand for this account."""
        self.user, self.kubeconfig = user, self._accounts[user][1]

    def access(self, user: str = "admin") -> Access:
        """The address and credentials behind a user's kubeconfig."""
        return self._accounts[user][0]

    def proxy(self, user: str | None = None, seed: int = 0) -> Proxy:
        """A fault proxy that acts as `user`, by default the one in use. `seed` fixes each `Fault.probability`."""
        return Proxy(self.access(user or self.user), self._plane.serving, self.directory, seed)

    def rivals(self, paths: Sequence[str] | None = None, writers: int = 2, interval: float = 0.02) -> Rivals:
        """Writers, as the field manager `rival`, to the objects at `paths`; by default, to every node."""
        if paths is None:
            paths = [f"{NODES}/{node['metadata']['name']}" for node in self.api.list(NODES)]
        return Rivals(self.api, paths, writers, interval)

    def watcher(self) -> Watcher:
        return Watcher(self.api)

    def _remember(self, access: Access) -> Path:
        kubeconfig = access.write_kubeconfig(self.directory / f"user-{access.user.replace(':', '-')}.kubeconfig")
        self._accounts[access.user] = access, kubeconfig
        return kubeconfig
