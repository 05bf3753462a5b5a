from __future__ import annotations

import json
import os
import time
from pathlib import Path

from ..module_utils.core.failure import Failure
from ..module_utils.core.objects import Object
from ..module_utils.maintenance.rules.states import HOOKS
from ..module_utils.rehearsal import programs, saved
from ..module_utils.rehearsal.rehearse import rehearse
from ..module_utils.rehearsal.rules import answer
from ..module_utils.rehearsal.rules.options import RehearseVariables, has_tasks, script_of
from ..module_utils.rehearsal.rules.selection import require_chosen_nodes
from ..module_utils.rehearsal.stage.clock import SharedClock
from ..module_utils.rehearsal.timekeeping import CLOCK_VARIABLE, keep_time
from ..module_utils.rollout.rules.options import RolloutOptions
from ..modules.internal_rehearsal import OPERATION
from ..plugin_utils.rollout_action import RolloutAction
from ..plugin_utils.user_files import find_task_files, writable

# Ansible imports an action in the playbook's own process, so every worker of the run on the copy inherits this.
if CLOCK_VARIABLE in os.environ:
    keep_time(SharedClock(Path(os.environ[CLOCK_VARIABLE])))


class ActionModule(RolloutAction):
    operation = OPERATION
    module = "clusterops.upgrade.internal_rehearsal"

    def execute(self, arguments: Object, task_vars: Object) -> Object:
        if arguments.pop("call") == "rehearse":
            return self.rehearse(arguments, task_vars)
        time.sleep(float(arguments["arguments"]["seconds"]))
        return {"changed": False}

    def rehearse(self, connection: Object, task_vars: Object) -> Object:
        typed = self.role_variables(RehearseVariables, "rehearse_", task_vars)
        given = {name: value for name, value in typed.items() if value != ""}
        own = RehearseVariables.given(self.checked(given, RehearseVariables.spec()))
        # Not the gates' variables: those name servers and credentials, and are never read here.
        theirs = self.role_variables(RolloutOptions, "drain_batch_", task_vars)
        options = RolloutOptions.of(self.checked(theirs, RolloutOptions.spec()))
        files = {name: writable(f"rehearse_{name}", getattr(own, name)) for name in ("save", "report", "report_html")}
        named = [os.path.realpath(os.path.expanduser(path)) for path in (own.source, *files.values()) if path]
        if len(set(named)) < len(named):
            raise Failure("rehearse_from, rehearse_save and the two reports must each name a file of its own.")
        files = {name: path for name, path in files.items() if path and not self._task.check_mode}
        folder = programs.given_folder(own.binaries)
        if not own.source:
            find_task_files({hook: getattr(options, hook) for hook in HOOKS}, self._loader)

        copy = self._copy(own, options, connection, task_vars)
        require_chosen_nodes(copy, options.selector, options.nodes or [])
        if "save" in files:
            saved.save(copy, Path(files["save"]))
            self.show(f"The copy is saved in {files['save']}.")
        is_upgrade = bool(task_vars.get("upgrade_version"))
        forks = None if self.may_widen(task_vars, has_tasks(options, is_upgrade)) else task_vars["ansible_forks"]
        script = script_of(options, own.task_seconds, forks, is_upgrade)
        report = rehearse(copy, script, programs.find(copy["kubernetes"], folder, self.show), self.show)

        self.show("\n".join(answer.lines(report)))
        if "report" in files:
            saved.write(Path(files["report"]), json.dumps(report, indent=2) + "\n")
        if "report_html" in files:
            saved.write(Path(files["report_html"]), answer.page(report))
        return {"changed": False, **report, "verdict": answer.verdict(report)}

    def _copy(self, own: RehearseVariables, options: RolloutOptions, connection: Object, task_vars: Object) -> Object:
        """The run on the copy has no inventory, so a choice by hosts becomes one by names here."""
        needs_inventory = options.hosts or task_vars.get("ansible_limit")
        if own.source and needs_inventory:
            raise Failure(
                "drain_batch_hosts and --limit need the nodes' addresses, which a saved copy does not have. "
                "Choose the nodes with drain_batch_nodes or drain_batch_selector."
            )
        if own.source:
            return saved.load(Path(own.source).expanduser().absolute())
        if needs_inventory:
            options.nodes = list(self.find_hosts(connection, task_vars, options, False)[0])
        read = self._require("copy", connection, task_vars)
        self.show(f"Copied {read['cluster']['server']}, context {read['cluster']['context'] or 'none'}.")
        return dict(read["copy"])
