"""The control plane as tests need it: with an audit log, and with servers that can be stopped and replaced."""

from __future__ import annotations

import json
import os
import shutil
from pathlib import Path

from plugins.module_utils.rehearsal.stage.control_plane import ControlPlane
from plugins.module_utils.rehearsal.stage.keeper import Keeper
from plugins.module_utils.rehearsal.stage.storage import Storage

from . import audit
from .objects import key_of

_SYSTEM_NAMESPACES = ("default", "kube-system", "kube-public", "kube-node-lease")


class SandboxPlane(ControlPlane):
    def __init__(self, binaries: Path, directory: Path, keeper: Keeper, frugal: bool, large: bool) -> None:
        self.audit = audit.Audit(directory / "audit.log")
        (directory / "audit-policy.json").write_text(json.dumps(audit.POLICY))
        flags = {
            "kube-apiserver": [
                "--audit-policy-file=audit-policy.json",
                f"--audit-log-path={self.audit.path}",
                "--audit-log-maxsize=100000",
            ],
            # Hundreds of simulated kubelets renew their Leases too rarely for the node controller.
            "kube-controller-manager": ["--node-monitor-grace-period=24h"] if large else [],
        }
        super().__init__(binaries, directory, keeper, frugal, flags)
        self.storage = Storage(self.etcd)

    def start(self) -> None:
        self.start_etcd()
        self.start_api_server()
        self.wait_for_namespaces()

    def start_api_server(self) -> None:
        super().start_api_server()
        self.start_controllers()

    def stop_api_server(self) -> None:
        # Real controllers lose their leases and restart. Left running, these would back off for up to a minute.
        for name in ("kube-apiserver", "kube-controller-manager", "kube-scheduler"):
            self._keeper.stop(name)

    def wait_for_namespaces(self) -> None:
        """Wait until the controllers have made all that an empty namespace holds."""
        self.wait(self._are_namespaces_filled, "the controller manager")

    def change_binaries(self, binaries: Path) -> None:
        self.stop_api_server()
        self._binaries = binaries
        self.start_api_server()

    def replace_etcd(self, data: Path) -> None:
        self.stop_api_server()
        self.start_etcd(data)
        self.start_api_server()

    def close(self) -> None:
        self.storage.close()
        super().close()

    def _program(self, name: str) -> Path:
        chosen = os.environ.get("SANDBOX_ETCD")
        if name != "etcd" or not chosen:
            return super()._program(name)
        if not (found := shutil.which(os.path.expanduser(chosen))):
            raise SystemExit(f"SANDBOX_ETCD is {chosen}, which is no program. Give the path of etcd, or unset it.")
        return Path(found).absolute()

    def _are_namespaces_filled(self) -> bool:
        namespaces = {*_SYSTEM_NAMESPACES, *map(key_of, self.api.list("/api/v1/namespaces"))}
        return all(
            self.api.find(f"/api/v1/namespaces/{namespace}/{item}")
            for namespace in namespaces
            for item in ("serviceaccounts/default", "configmaps/kube-root-ca.crt")
        )
