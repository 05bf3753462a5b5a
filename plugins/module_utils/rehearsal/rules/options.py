"""The variables of rehearse.yml, and which of the real run's reach the run on the copy."""

from __future__ import annotations

import dataclasses
import re
from dataclasses import dataclass

from ...core.failure import Failure
from ...core.objects import Object
from ...core.options import Options, option
from ...maintenance.rules.states import HOOKS
from ...rollout.rules.options import RolloutOptions

USUAL_TASK_SECONDS = 120
_LONGEST_TASK_SECONDS = 7 * 86400

# They decide selection, admission and draining, and name nothing outside the cluster.
PASSED_ON = (
    *("selector", "nodes", "ignore_nodes", "canary", "skip_blocked", "waive", "deadline"),
    *("max_unavailable", "topology_key", "allow_quorum_loss", "require_available", "max_failures", "uncordon"),
    *("admission_timeout", "untended_timeout", "ready_timeout", "workloads_timeout", "soak"),
    *("timeout", "on_drain_timeout", "grace_period", "force", "disable_eviction"),
    *("pod_selector", "delete_emptydir_data", "emptydir_selector"),
    *("surge", "wait_for_pods", "wait_for_jobs", "wait_for_protected", "deregister_delay"),
)


@dataclass
class RehearseVariables(Options):
    """After the prefix `rehearse_`."""

    task_seconds: float | None = option(
        None,
        "How many seconds your task files take on one node. They are never run.",
        f"By default {USUAL_TASK_SECONDS}, or 0 for a rollout that has none.",
    )
    save: str = option("", "A file to save the copy of the cluster in.")
    source: str = option("", "A saved copy to rehearse from. No cluster is then asked.")
    binaries: str = option(
        "",
        "A folder with C(etcd), C(kube-apiserver), C(kube-controller-manager) and C(kube-scheduler).",
        "By default they are downloaded from conda-forge, once.",
    )
    report: str = option("", "A file for the answer, as JSON.")
    report_html: str = option("", "A file for a page with the answer, and the timeline of the nodes.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= (self.task_seconds or 0) <= _LONGEST_TASK_SECONDS:
            raise Failure(f"rehearse_task_seconds is {self.task_seconds:g}, but must be from 0 to a week's seconds.")

    @classmethod
    def _declared(cls, without: set[str]) -> dict[str, Object]:
        """A field cannot be called `from`."""
        return {"from" if name == "source" else name: entry for name, entry in super()._declared(without).items()}

    @classmethod
    def given(cls, values: Object) -> RehearseVariables:
        return cls.of({**values, "source": values.get("from")})


@dataclass(frozen=True)
class Script:
    """The run on the copy."""

    options: Object
    task_seconds: float
    # None leaves them to the rollout.
    forks: int | None = None
    # What the real run would do and this one does not.
    left_out: list[str] = dataclasses.field(default_factory=list)


def has_tasks(options: RolloutOptions, is_upgrade: bool) -> bool:
    return is_upgrade or any(getattr(options, hook) for hook in HOOKS)


def script_of(
    options: RolloutOptions, task_seconds: float | None, forks: int | None, is_upgrade: bool = False
) -> Script:
    passed = {name: value for name in PASSED_ON if (value := getattr(options, name)) is not None}
    left_out = ["A version upgrade rolls the nodes once for each minor version. This is one such pass."] * is_upgrade
    if not re.fullmatch(r"[\d.]*", str(options.deadline).strip()):
        del passed["deadline"]
        left_out.append(f"The deadline, {options.deadline}, was not applied: compare it with the estimate.")
    if options.kubelet_version:
        left_out.append(f"Whether the kubelets may go to {options.kubelet_version} was not tried: --check says that.")
    if task_seconds is None:
        task_seconds = USUAL_TASK_SECONDS if has_tasks(options, is_upgrade) else 0
    return Script(passed, task_seconds, forks, left_out)
