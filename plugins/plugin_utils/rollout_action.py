"""The controller's share of a rollout: its variables, the inventory, the user's files, and the report."""

from __future__ import annotations

import dataclasses
import json
import os
import time
from collections.abc import Callable
from pathlib import Path

from ansible.utils.display import Display
from ansible.utils.vars import load_extra_vars

from ..module_utils.core.failure import Failure
from ..module_utils.core.objects import Object
from ..module_utils.core.prose import bullets, count
from ..module_utils.maintenance.call import SECONDS_ONCE_LOST
from ..module_utils.maintenance.rules.options import MaintenanceOptions
from ..module_utils.maintenance.rules.states import HOOKS
from ..module_utils.rollout.report import summary, timeline
from ..module_utils.rollout.report.preview import preview, way_on
from ..module_utils.rollout.rules.identity import command_of, key_of
from ..module_utils.rollout.rules.options import RolloutOptions, deadline_of
from ..module_utils.rollout.rules.plan import RESUMED, STAGES, Plan, Work
from ..module_utils.rollout.rules.steering import SteeringOptions
from ..module_utils.state.journal import ABANDONED, NOT_STARTED
from . import forks, gate_action, news, polling, user_files
from .command_line import typed_command
from .gate_action import GateAction
from .inventory import assign_hosts
from .logbook import Logbook
from .node_action import Assignment
from .notices import Notices
from .strategies import before_each_fork

before_each_fork(polling.slow_down)

_REPORTS: dict[str, Callable[[Object], str]] = {
    "report": lambda report: json.dumps(report, indent=2) + "\n",
    "report_html": timeline.render,
}


class RolloutAction(GateAction):
    """`plan`, `open` and `close` are the tasks of the role drain_batch, and `status` and `steer` two playbooks."""

    def plan(self, connection: Object, task_vars: Object, to_recover: list[str]) -> Object:
        typed, options = self.rollout_options(task_vars)
        options.reason = options.reason or f"drain_batch.yml {options.name or os.path.basename(options.tasks)}".strip()
        files = self.check_files(options)
        hosts, warnings = self.find_hosts(connection, task_vars, options, bool(files))
        self.try_gates(connection, task_vars)
        work = _work(options, typed, files, task_vars.get("ansible_limit"))
        planned = self.make_plan(connection, task_vars, options, files, work, hosts, to_recover=to_recover)
        return {**planned, "warnings": warnings}

    def rollout_options(self, task_vars: Object) -> tuple[Object, RolloutOptions]:
        """As they were typed, and checked."""
        self.settle_gates(task_vars)
        typed = self.role_variables(RolloutOptions, "drain_batch_", task_vars)
        return typed, RolloutOptions.of(self.checked(typed, RolloutOptions.spec()))

    def check_files(self, options: RolloutOptions) -> dict[str, str]:
        """Makes the reports' paths absolute, and returns those of the task files."""
        files = user_files.find_task_files({hook: getattr(options, hook) for hook in HOOKS}, self._loader)
        for report in _REPORTS:
            setattr(options, report, user_files.writable(report, getattr(options, report)))
        return files

    def find_hosts(
        self, connection: Object, task_vars: Object, options: RolloutOptions, has_tasks: bool
    ) -> tuple[dict[str, Object], list[str]]:
        """Those of the chosen nodes, by node; and warnings."""
        listed = self._require("list", connection, task_vars, options=vars(options))
        hosts = assign_hosts(listed["nodes"], options.hosts or "", options.node_variable, task_vars, self._loader)
        is_forced_local = str(load_extra_vars(self._loader).get("ansible_connection")).endswith("local")
        if has_tasks and is_forced_local and any(item["connection"] for item in hosts.values()):
            raise Failure("ansible_connection=local would run the nodes' tasks here. Put the nodes in an inventory.")
        return hosts, listed.get("warnings", [])

    def make_plan(
        self,
        connection: Object,
        task_vars: Object,
        options: RolloutOptions,
        files: dict[str, str],
        work: Work,
        hosts: dict[str, Object],
        **known: list[str],
    ) -> Object:
        """Show the plan, and keep it for `open`. `known` are further arguments of `plan_rollout`."""
        asked = {"options": vars(options), "work": dataclasses.asdict(work), "names": list(hosts), **known}
        plan = Plan.load(self._require("plan", connection, task_vars, **asked)["plan"])
        plan.nodes = [dataclasses.replace(node, **hosts[node.name]) for node in plan.nodes]

        is_preview = self._task.check_mode or not options.chooses_nodes
        is_refused = bool(plan.blockers) and options.chooses_nodes
        wanted = min(plan.slots, forks.MOST_UNASKED) if self.may_widen(task_vars, bool(files)) else 0
        width = max(task_vars["ansible_forks"], wanted)
        lines = preview(plan, width, bool(files), is_brief=not (is_preview or is_refused))
        lines += [] if is_refused else [f"Blocker: {text}" for text in plan.blockers]
        self.show("\n".join([*lines, *([way_on(options.chooses_nodes)] if is_preview and not is_refused else [])]))
        logbook = Logbook(plan.work.key)
        pace = {"began": time.time(), "together": min(plan.slots, width), "forks": width}
        logbook.open({"plan": dataclasses.asdict(plan), "options": vars(options), "files": files, **pace})
        if is_refused:
            if not is_preview:
                _write_report(logbook)
            raise Failure(
                f"Nothing was changed, because of {count(len(plan.blockers), 'blocker')}:{bullets(plan.blockers)}\n"
                "Clear them, or waive one with drain_batch_waive. Where one is on particular nodes, "
                "drain_batch_skip_blocked=true does the others. Any option that they name takes the same prefix."
            )
        return {
            "changed": False,
            "cluster": plan.cluster,
            "key": plan.work.key,
            "task_files": [*user_files.own(files).values(), *filter(None, [gate_action.notify_tasks()])],
        }

    def may_widen(self, task_vars: Object, has_tasks: bool) -> bool:
        """Where no host is contacted, Ansible's default of five forks is no reason to go slower."""
        return not (has_tasks or forks.are_chosen()) and self.can_run_here(task_vars)

    def open(self, connection: Object, task_vars: Object, key: str) -> Object:
        overview = Logbook(key).overview
        plan, options, files = Plan.load(overview["plan"]), RolloutOptions.of(overview["options"]), overview["files"]
        if self._task.check_mode or not options.chooses_nodes:
            return {"changed": False, "plays": {}, "hosts": []}
        forks.widen_to(overview["forks"])
        shared = {**dataclasses.asdict(plan.membership), "deadline": deadline_of(options.deadline)}
        whole = dataclasses.replace(plan)
        shared["window_shuts"], plan.nodes = gate_action.admit_by_window(plan)
        # Outside the window too, so that a scheduled rollout can be seen and steered.
        if whole.nodes:
            shared["earlier_runs"] = self._open_journal({**connection, **_pin(plan)}, task_vars, whole, options)
        if plan.nodes:
            self.whisper(news.OPENED, total=len(plan.nodes))
        for_nodes, hosts = vars(MaintenanceOptions.of(overview["options"])), []
        for rank, node in enumerate(plan.nodes, start=1):
            own = {"uid": node.uid, "rank": rank, "exclusive": node.exclusive}
            membership = {**shared, **own, "drain_only": not files and node.stage != RESUMED}
            assignment = dataclasses.asdict(Assignment(node.name, for_nodes, _pin(plan), files, membership))
            hosts.append({"host": node.host, "connection": node.connection, "node": assignment})
        present, names = task_vars["ansible_play_hosts_all"], [node.host for node in plan.nodes]
        plays = {
            "key": key,
            "stages": {stage: [node.host for node in plan.nodes if node.stage == stage] for stage in STAGES},
            # Hosts that can still run a task when the nodes' own are lost. --limit may have left localhost out.
            "witnesses": ["localhost"] if "localhost" in set(present) - set(names) else [*present, *names],
        }
        notices = Notices(key).started(len(hosts), plan.slots) if hosts else []
        return {"changed": False, "hosts": hosts, "plays": plays, "notices": notices}

    def close(self, connection: Object, task_vars: Object, key: str) -> Object:
        forks.widen_to(0)
        logbook = Logbook(key)
        plan = Plan.load(logbook.overview["plan"])
        connection = {**connection, **_pin(plan)}
        connection.update({"api_timeout": SECONDS_ONCE_LOST} if logbook.has_lost_api else {})
        lost = logbook.stranded((), play="closing")
        logbook.add_lost(lost)
        report = _write_report(logbook)
        outcomes, lines = report["summary"], summary.closing_lines(report)
        is_unfinished = bool(outcomes["failed"] or outcomes["not_started"])
        way_out = "Fix what failed, and run" if outcomes["failed"] else "Run"
        is_complete = not (is_unfinished or outcomes["parked"])
        if postponed := gate_action.postpone_rest(report):
            is_unfinished = False
        why = next((node["detail"] for node in report["nodes"] if node["outcome"] == NOT_STARTED), "")
        asked = {"key": key, "run": self.describe_run(lost), "is_complete": is_complete, "why": why}
        closed: Object = {}
        try:
            closed = self._require("close", connection, task_vars, has_opened=bool(plan.nodes), **asked)
        except Failure as failure:
            is_unfinished, way_out = True, f"{failure} Once the API server is back, run"
        verdict = f"The rollout is not complete: {lines[0]} {way_out} the same command again to carry on."
        if is_abandoned := closed.get("control") == ABANDONED:
            verdict, is_unfinished, postponed = f"The rollout was abandoned: {lines[0]}", True, ""
        self.show("\n".join(lines), news.CLOSED, is_unfinished=is_unfinished, is_abandoned=is_abandoned)
        if postponed:
            self.show(postponed)
        return {
            "changed": False,
            "summary": outcomes,
            "verdict": verdict if is_unfinished else "",
            "postponed": postponed,
            "control": closed.get("control", ""),
            "notices": Notices(key).finished(lines, is_complete and not is_unfinished, is_abandoned, postponed),
            "warnings": closed.get("warnings", []),
        }

    def status(self, connection: Object, task_vars: Object) -> Object:
        """status.yml."""
        paths = {
            report: user_files.writable(report, self.variable(f"drain_batch_{report}", task_vars))
            for report in _REPORTS
        }
        found = self._require(
            "status", connection, task_vars, name=self._name(task_vars), with_report=any(paths.values())
        )
        self.show("\n".join(found["summary"]))
        if "report" in found and not self._task.check_mode:
            _write(found["report"], paths)
        return {key: value for key, value in found.items() if key != "report"}

    def steer(self, connection: Object, task_vars: Object) -> Object:
        """steer_rollout.yml."""
        given = {**self.role_variables(SteeringOptions, "rollout_", task_vars), "name": self._name(task_vars)}
        if not any(given.get(name) not in (None, "", []) for name in ("state", "skip", "max_unavailable")):
            raise Failure(
                "Say what the rollout is to do, with -e rollout_state=paused, running, stopped or abandoned, "
                "-e rollout_skip=NODE or -e rollout_max_unavailable=COUNT."
            )
        options = vars(SteeringOptions.of(self.checked(given, SteeringOptions.spec())))
        result = self._require("steer", connection, task_vars, options=options)
        self.show("\n".join([*result["summary"], *(["Check mode: nothing was written."] * self._task.check_mode)]))
        return result

    def _name(self, task_vars: Object) -> str:
        return str(self.variable("rollout_name", task_vars) or self.variable("drain_batch_name", task_vars) or "")

    def _open_journal(self, connection: Object, task_vars: Object, plan: Plan, options: RolloutOptions) -> list[str]:
        """Returns the runs whose failures came before this one."""
        run = self.describe_run()
        agenda = {
            "command": typed_command(),
            "nodes": [node.name for node in plan.nodes],
            "through": plan.through,
            "blocked": list(plan.blocked),
            "max_unavailable": options.max_unavailable,
            "forks": Logbook(plan.work.key).overview["forks"],
        }
        self.start_heartbeat(connection, options.heartbeat_timeout, task_vars)
        asked = {"name": options.name, "work": dataclasses.asdict(plan.work), "run": run["id"], "agenda": agenda}
        lease = {"holder": run["holder"], "silence": options.heartbeat_timeout} if run["heartbeat"] else None
        return list(
            self._require("open", connection, task_vars, lease=lease, seen_stop=plan.stop, **asked)["earlier_runs"]
        )


def _work(options: RolloutOptions, typed: Object, files: dict[str, str], limit: str | None) -> Work:
    choice = {"selector": typed.get("selector"), "nodes": sorted(options.nodes or []), "hosts": options.hosts or ""}
    identity = {
        "choice": [*choice.values(), limit],
        "work": [user_files.key_names_of(files), typed.get("kubelet_version")],
    }
    names = {**user_files.names_of(files), "kubelet_version": options.kubelet_version}
    paths = {hook: os.path.relpath(path) for hook, path in user_files.own(files).items()}
    command = command_of({"name": options.name, **choice, **names, **paths}, limit)
    return Work(key_of(options.name, identity), command, names, user_files.digest_of(files), paths)


def _pin(plan: Plan) -> Object:
    """Connection options that hold the run to this cluster, whatever becomes of the kubeconfig's current context."""
    context = plan.cluster["context"]
    return {"cluster_uid": plan.cluster["uid"], **({} if context in ("", "in-cluster") else {"context": context})}


def _write_report(logbook: Logbook) -> Object:
    overview = logbook.overview
    report = summary.build(Plan.load(overview["plan"]), logbook.calls, overview["began"], time.time())
    _write(report, overview["options"])
    return report


def _write(report: Object, paths: Object) -> None:
    for option, render in _REPORTS.items():
        if path := paths[option]:
            try:
                Path(path).write_text(render(report), encoding="utf-8")
            except OSError as error:
                Display().warning(f"{path} could not be written: {error.strerror}.")
