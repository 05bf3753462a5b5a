"""Run etcd, the API server, the controller manager and the scheduler on loopback."""

from __future__ import annotations

import contextlib
import random
import secrets
import socket
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from .access import LOOPBACK, Access
from .api import UNREACHABLE, Api, ApiError
from .keeper import Keeper
from .pki import Authority
from .waiting import wait_until

_CLIENT_FLAGS = ("--leader-elect=false", "--secure-port=0", "--kube-api-qps=2000", "--kube-api-burst=4000")
# Memory is cheaper than the processor time that Go's collector takes at its default.
_GO = {"GOGC": "200"}
# A fifth less processor time in all, for a server that shares its cores anyway.
_FRUGAL_GO = {"GOGC": "400", "GOMAXPROCS": "1"}


class ControlPlane:
    def __init__(
        self, binaries: Path, directory: Path, keeper: Keeper, frugal: bool, flags: Mapping[str, Sequence[str]]
    ) -> None:
        """`flags` are added to those of the programs that they name. A `frugal` one keeps each to one core."""
        self._flags = flags
        self._go = _FRUGAL_GO if frugal else _GO
        self._binaries = binaries
        self._directory = directory
        self._keeper = keeper
        self._reservations = [reserve_port() for _port in range(3)]
        port, etcd_port, peer_port = (reservation.getsockname()[1] for reservation in self._reservations)
        self.etcd_url = f"https://{LOOPBACK}:{etcd_port}"
        self.etcd_peer = f"https://{LOOPBACK}:{peer_port}"
        self.authority = Authority(directory)
        self.serving = self.authority.issue("sandbox-server")
        # Its own authority, or any user's certificate would open etcd.
        (directory / "etcd-pki").mkdir()
        self.etcd_authority = Authority(directory / "etcd-pki")
        self._etcd_identity = self.etcd_authority.issue("etcd")
        self.etcd = Access("etcd", etcd_port, self.etcd_authority.certificate, None, *self._etcd_identity)
        self.admin = Access("admin", port, self.authority.certificate, secrets.token_hex(16))
        self.internal = Access("sandbox", port, self.authority.certificate, secrets.token_hex(16))
        self.api = Api(self.internal)
        self._signing_key = self.authority.issue("sandbox-signer")[1]
        self.kubeconfig = self.internal.write_kubeconfig(directory / "internal.kubeconfig")
        (directory / "tokens.csv").write_text(
            f"{self.admin.token},admin,admin,system:masters\n"
            f'{self.internal.token},sandbox,sandbox,"system:masters,sandbox:internal"\n'
        )

    def start_api_server(self) -> None:
        certificate, key = self._etcd_identity
        self._run(
            "kube-apiserver",
            f"--etcd-servers={self.etcd_url}",
            f"--etcd-cafile={self.etcd_authority.certificate}",
            f"--etcd-certfile={certificate}",
            f"--etcd-keyfile={key}",
            f"--bind-address={LOOPBACK}",
            f"--advertise-address={LOOPBACK}",
            f"--secure-port={self.admin.port}",
            "--endpoint-reconciler-type=none",
            f"--tls-cert-file={self.serving[0]}",
            f"--tls-private-key-file={self.serving[1]}",
            f"--client-ca-file={self.authority.certificate}",
            "--token-auth-file=tokens.csv",
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            f"--service-account-key-file={self._signing_key}",
            f"--service-account-signing-key-file={self._signing_key}",
            "--service-cluster-ip-range=10.96.0.0/16",
            # Simulated nodes are born Ready, and simulated pods mount no token.
            "--disable-admission-plugins=TaintNodesByCondition,ServiceAccount",
            "--allow-privileged=true",
            "--delete-collection-workers=4",
        )
        self.wait(lambda: self.api.get("/readyz"), "the API server")

    def close(self) -> None:
        self.api.close()
        for reservation in self._reservations:
            reservation.close()

    def start_etcd(self, data: Path = Path("etcd")) -> None:
        certificate, key = self._etcd_identity
        tls = (f"cert-file={certificate}", f"key-file={key}", f"trusted-ca-file={self.etcd_authority.certificate}")
        self._run(
            "etcd",
            f"--data-dir={data}",
            f"--listen-client-urls={self.etcd_url}",
            f"--advertise-client-urls={self.etcd_url}",
            f"--listen-peer-urls={self.etcd_peer}",
            f"--initial-advertise-peer-urls={self.etcd_peer}",
            f"--initial-cluster=default={self.etcd_peer}",
            *(f"--{side}{flag}" for side in ("", "peer-") for flag in (*tls, "client-cert-auth")),
            "--unsafe-no-fsync",
        )

    def start_controllers(self) -> None:
        self._run(
            "kube-controller-manager",
            f"--kubeconfig={self.kubeconfig}",
            *_CLIENT_FLAGS,
            f"--root-ca-file={self.authority.certificate}",
            f"--service-account-private-key-file={self._signing_key}",
            f"--flex-volume-plugin-dir={self._directory / 'volume-plugins'}",
            # This one only writes an annotation on every node.
            "--controllers=*,-ttl",
        )
        self._run("kube-scheduler", f"--kubeconfig={self.kubeconfig}", *_CLIENT_FLAGS)

    def _run(self, name: str, *flags: str) -> None:
        self._keeper.start(name, [self._program(name), *flags, *self._flags.get(name, ())], self._go)

    def _program(self, name: str) -> Path:
        """The sandbox may choose another."""
        return self._binaries / name

    def wait(self, probe: Callable[[], object], what: str, timeout: float = 180) -> None:
        """Raises if a program has ended meanwhile."""

        def answers() -> bool:
            self._keeper.running()
            with contextlib.suppress(ApiError, *UNREACHABLE):
                return bool(probe())
            return False

        wait_until(answers, what, timeout)


def reserve_port() -> socket.socket:
    """Hold a free TCP port's number, also while its server is stopped.

    The UDP socket keeps other sandboxes off it, and the range is below those given to outgoing connections.
    """
    for port in random.SystemRandom().sample(range(20000, 32000), 200):
        reservation = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            reservation.bind((LOOPBACK, port))
            with socket.socket() as trial:
                trial.bind((LOOPBACK, port))
        except OSError:
            reservation.close()
        else:
            return reservation
    raise RuntimeError("found no free port on loopback")
