"""A node's machine: a real sshd on loopback, in a root file system of its own.

Ansible looks for some programs by absolute path, so a PATH would not be enough. bubblewrap builds the root anew:
the real /usr/bin, /usr/sbin, /etc and /run are not in it, all that is borrowed is read-only, and it has no capability.
apt and dpkg are copies of the real programs, which find only that root's database. Any other tool that could do harm is
a stand-in.
"""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from plugins.module_utils.rehearsal.stage.binaries import from_conda_forge
from plugins.module_utils.rehearsal.stage.control_plane import reserve_port
from tests.e2e.ready import debian
from tests.sandbox import wait_until

HARMLESS = (
    *("cat", "chmod", "date", "dd", "echo", "find", "flock", "grep", "mkdir", "mktemp", "rm", "sed", "sh"),
    *("sleep", "tail", "uname", "whoami", "xargs"),
)
SIMULATED = ("kubeadm", "shutdown", "sudo", "systemctl", "uptime")
_PYTHON = Path(sys.executable).resolve()
_LIBRARIES = Path(sysconfig.get_path("purelib"))
_SSHD_CONFIG = """\
ListenAddress 127.0.0.1:{port}
HostKey /etc/key
AuthorizedKeysFile /etc/key.pub
PasswordAuthentication no
StrictModes no
KexAlgorithms curve25519-sha256
PidFile none
SetEnv PATH=/usr/sbin:/usr/bin
"""


class Machine:
    """`state` is what the stand-ins start from: see stand_in.py."""

    def __init__(self, root: Path, packager: str | None, **state: Any) -> None:
        self.root = root
        self._tools = from_conda_forge("sshd", ["openssh", "bubblewrap"])
        self._reservation = reserve_port()
        self._port = self._reservation.getsockname()[1]
        self._furnish()
        self.write("state.json", json.dumps(state))
        if packager == "apt-get":
            self._add_apt(state.get("updates", ()), state.get("offered"))
        elif packager:
            self._add_tools(simulated=[packager])
        log = root / "sshd.log"
        with log.open("w") as output:
            command = self._confined(self._tools / "sshd", "-D", "-e", "-f", "/etc/sshd_config")
            self._process = subprocess.Popen(command, env={}, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        wait_until(lambda: "listening" in log.read_text() or self._process.poll() is not None, "sshd")
        if self._process.poll() is not None:
            raise RuntimeError(f"sshd did not start. These tests need user namespaces.\n{log.read_text()}")

    @property
    def variables(self) -> dict[str, object]:
        """Its entry in an inventory."""
        return {
            "ansible_host": "127.0.0.1",
            "ansible_port": self._port,
            "ansible_user": "operator",
            "ansible_ssh_executable": str(self._tools / "ssh"),
            "ansible_ssh_private_key_file": str(self.root / "etc/key"),
            "ansible_ssh_args": f"-F none -o UserKnownHostsFile={self.root}/known_hosts -o IdentitiesOnly=yes",
            "ansible_pipelining": True,
            "ansible_python_interpreter": str(_PYTHON),
            "ansible_remote_tmp": "/tmp/ansible",
        }

    @property
    def calls(self) -> list[str]:
        """The commands that changed something, in order."""
        return (self.root / "calls").read_text().splitlines()

    @property
    def attempts(self) -> list[str]:
        """Every call of apt and dpkg."""
        return (self.root / "attempts").read_text().splitlines()

    @property
    def packages(self) -> dict[str, str]:
        """What dpkg says of each, such as "ii 2"."""
        listing = self.run("dpkg-query", "--show", "--showformat", "${Package} ${db:Status-Abbrev}${Version}\n")
        return dict(line.split(" ", 1) for line in listing.stdout.splitlines())

    def run(self, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Run one of its real programs there."""
        command = self._confined(f"/usr/bin/{program}", *arguments)
        return subprocess.run(command, env={"PATH": "/usr/bin"}, capture_output=True, text=True, check=False)

    def install(self, *packages: debian.Package) -> None:
        """With dpkg, which their scripts may break."""
        files = [package.build(self.root / "tmp").relative_to(self.root) for package in packages]
        self.run("dpkg", "--install", *(f"/{file}" for file in files))

    def offer(self, *packages: debian.Package) -> None:
        """Add them to its repository."""
        debian.publish(self.root / "repository", packages)

    def lend_libraries(self) -> None:
        """Link those that a module imports to where `pip install --user` would put them."""
        site = self.root / "tmp/.local/lib/python{}.{}/site-packages".format(*sys.version_info)
        site.mkdir(parents=True)
        for name in os.listdir(_LIBRARIES):
            if not name.startswith("ansible") and not name.endswith(".pth"):
                (site / name).symlink_to(f"/libraries/{name}")

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def close(self) -> None:
        self._reservation.close()
        self._process.kill()
        self._process.wait()

    def _furnish(self) -> None:
        self.write("calls", "")
        self.write("attempts", "")
        self.write("etc/passwd", "operator:x:1000:1000::/tmp:/bin/sh\n")
        self.write("etc/group", "operator:x:1000:\n")
        self.write("etc/os-release", 'NAME="Simulated"\nVERSION_ID="1"\n')
        self.write("etc/sshd_config", _SSHD_CONFIG.format(port=self._port))
        self.write("boot_id", "first\n")
        for folder in ("boot", "run", "tmp", "usr/bin"):
            (self.root / folder).mkdir(parents=True)
        for name in ("bin", "sbin"):
            (self.root / name).symlink_to(f"usr/{name}")
        self._add_tools(HARMLESS, SIMULATED)
        subprocess.run(
            [self._tools / "ssh-keygen", "-qN", "", "-t", "ed25519", "-f", self.root / "etc/key"], check=True
        )
        self.write("known_hosts", f"[127.0.0.1]:{self._port} {(self.root / 'etc/key.pub').read_text()}")

    def _add_tools(self, real: Iterable[str] = (), simulated: Iterable[str] = ()) -> None:
        for name in real:
            if not (path := shutil.which(name, path=os.defpath)):
                raise RuntimeError(f"These tests need {name}, as Debian and Ubuntu have it.")
            shutil.copy(path, self.root / "usr/bin" / name)
        for name in simulated:
            self.write(f"usr/sbin/{name}", f"#!{_PYTHON} -IS\n{Path(__file__).with_name('stand_in.py').read_text()}")
            (self.root / "usr/sbin" / name).chmod(0o755)

    def _add_apt(self, updates: Iterable[str], offered: str | None) -> None:
        self._add_tools(debian.PROGRAMS, debian.RECORDED)
        debian.furnish(self.root)
        self.install(*(debian.Package(name, "1") for name in updates))
        self.offer(*(debian.Package(name, "2") for name in updates))
        if offered:
            self.offer(*(debian.Package(name, f"{offered}-1.1") for name in debian.KUBERNETES))

    def _confined(self, *command: str | Path) -> list[str | Path]:
        libraries = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", Path(sys.base_prefix, "lib"))
        borrowed = [
            word for path in (*libraries, _PYTHON, self._tools.parent) for word in ("--ro-bind-try", path, path)
        ]
        borrowed += ["--ro-bind", _LIBRARIES, "/libraries"]
        identity = ("--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL")
        apart = ("--unshare-all", "--share-net", "--new-session", "--die-with-parent")
        root = ("--bind", self.root, "/", "--dev", "/dev", "--proc", "/proc", "--remount-ro", "/proc")
        boot_id = ("--ro-bind", self.root / "boot_id", "/proc/sys/kernel/random/boot_id")
        return [self._tools / "bwrap", *identity, *apart, *root, *boot_id, *borrowed, *command]
