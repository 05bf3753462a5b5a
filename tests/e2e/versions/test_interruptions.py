"""A version upgrade that is struck on its way. To replay a seed: make chaos SEEDS=3"""

import contextlib
import random
from dataclasses import dataclass

import pytest

from plugins.module_utils.rehearsal.stage.api import UNREACHABLE
from tests.e2e.ready.support import MANIFEST
from tests.e2e.versions.host import release
from tests.e2e.versions.kubeadm_site import CONTROL_PLANE
from tests.e2e.versions.observation import observed
from tests.e2e.versions.support import assert_finished, readmes_runs
from tests.sandbox import ApiError, repetitions, wait_until
from tests.sandbox.example import add_workloads

STAGES = (
    "survey",
    "downloads",
    "snapshot",
    "control plane",
    "first drain",
    "first kubelet",
    "workers",
    "last kubelet",
    "health check",
)
# `kill -9` of all the playbook's processes; and of only the first, so that its workers run on.
ENDINGS = ("lose_machine", "kill")
DEEDS = (*ENDINGS, "restart_api_server", "second_run")
PATIENCE = 900


@dataclass(frozen=True)
class Script:
    minors: tuple[str, ...]
    workers: int
    # Each a minor version, a stage of its hop, and a deed.
    strikes: list[tuple[str, str, str]]


def script_of(seed):
    """Without a seed, `kill -9` in each stage. The short run is also the test of a cluster of one node."""
    if seed is not None:
        dice = random.Random(seed)
        # After the last kubelet, a run may end before the next strike.
        stages = sorted(dice.sample(STAGES[:-2], len(DEEDS)), key=STAGES.index)
        return Script(("1.32", "1.33"), 3, [("1.33", *each) for each in zip(stages, dice.sample(DEEDS, len(DEEDS)))])
    if repetitions(few=0, full=1):
        moments = [*(("1.32", stage) for stage in STAGES), *(("1.33", stage) for stage in STAGES[1:])]
        return Script(("1.31", "1.32", "1.33"), 6, [(*at, ENDINGS[turn % 2]) for turn, at in enumerate(moments)])
    return Script(("1.32", "1.33"), 0, [("1.33", "control plane", "lose_machine")])


def has_come(site, version, stage):
    """Told without asking the playbook."""
    first, hosts = site.hosts[CONTROL_PLANE], site.hosts.values()
    kubelets = sum(host.running_kubelet == version for host in hosts)
    signs = {
        "survey": lambda: first.attempts,
        "downloads": lambda: any(f"kubeadm={version[1:]}" in call for call in first.calls),
        "snapshot": lambda: any(path.parent.name == f"before-{version}" for path in site.snapshots),
        "control plane": lambda: version in (first.root / MANIFEST).read_text(),
        "first drain": lambda: kubelets or CONTROL_PLANE in site.cluster.scene.cordoned(),
        "first kubelet": lambda: kubelets >= 1,
        "workers": lambda: kubelets > len(hosts) // 2,
        "last kubelet": lambda: kubelets == len(hosts),
        "health check": lambda: not site.cluster.scene.cordoned(),
    }
    with contextlib.suppress(ApiError, *UNREACHABLE, FileNotFoundError):
        return signs[stage]()
    return False


class Operator:
    """Repeats the README's command after each ending. Each deed of a script is a method here."""

    def __init__(self, site, ansible):
        self._site = site
        self._ansible = ansible
        self._command = [*readmes_runs(release(site.minors[-1]))[1], "-e", "drain_batch_max_unavailable=2"]
        self._runs = [ansible.start(*self._command)]
        # A rival, or an API server that goes away under kubeadm, may fail a run.
        self._excuses = 0
        self._takeover = []

    def wait_for(self, minor, stage):
        def is_now():
            if all(run.process.poll() is not None for run in self._runs):
                assert self._excuses, f"It ended before the {stage} of {minor}:\n{self._runs[0].output}"
                self._excuses -= 1
                self._start_again()
            return has_come(self._site, release(minor), stage)

        wait_until(is_now, f"the {stage} of {minor}", PATIENCE)

    def finish(self):
        if all(run.wait(PATIENCE).rc for run in self._runs):
            assert self._excuses, self._runs[0].output
            self._start_again()
            assert self._runs[0].wait(PATIENCE).rc == 0, self._runs[0].output
        for run in self._runs:
            run.wait(PATIENCE)
        wait_until(lambda: not any(run.descendants() for run in self._runs), "the heartbeats to end")

    def kill(self):
        for run in self._runs:
            run.kill()
        self._takeover = []
        self._start_again()

    def lose_machine(self):
        for run in self._runs:
            run.kill_all()
        # It may still be at work on the nodes that it had drained, which only a person can rule out.
        self._takeover = ["-e", "drain_batch_takeover=true"] * bool(self._site.workers)
        self._start_again()

    def restart_api_server(self):
        self._excuses += 1
        self._site.cluster.restart_api_server()

    def second_run(self):
        self._excuses += 1
        self._runs.append(self._ansible.start(*self._command, *self._takeover))

    def _start_again(self):
        self._runs = [self._ansible.start(*self._command, *self._takeover)]


@pytest.mark.chaos
@pytest.mark.parametrize("seed", [None, *range(1, 1 + repetitions(few=0, full=4))])
def test_the_same_command_carries_on(start_site, seed):
    script = script_of(seed)
    site, ansible = start_site(script.minors, script.workers)
    if site.workers:
        add_workloads(site.cluster.scene, site.workers)

    with observed(site, max_unavailable=2) as promises:
        operator = Operator(site, ansible)
        for minor, stage, deed in script.strikes:
            operator.wait_for(minor, stage)
            print(f"{deed} at the {stage} of {minor}")
            getattr(operator, deed)()
        operator.finish()

    assert [seen for kept, seen in promises if not kept] == []
    assert not any("Traceback" in output.read_text() for output in ansible.directory.glob("run-*/output"))
    assert_finished(site, ansible)
