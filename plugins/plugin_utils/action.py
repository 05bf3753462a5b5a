"""The base of every action: run the module's function in this worker when the task is local, else ship the module."""

from __future__ import annotations

import contextlib
import gc
import hashlib
import io
import json
import multiprocessing
import os
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any, ClassVar

from ansible import constants
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator, ValidationResult
from ansible.module_utils.common.parameters import remove_values
from ansible.module_utils.common.validation import check_type_dict
from ansible.module_utils.errors import UnsupportedError
from ansible.module_utils.parsing.convert_bool import boolean
from ansible.plugins.action import ActionBase

from ..module_utils.core.failure import Failure
from ..module_utils.core.objects import Object
from ..module_utils.core.prose import printable
from ..module_utils.kube import libraries
from ..module_utils.task import PHASE, Operation, Task
from . import news, typos

# Ansible makes this folder, with a random name, for each playbook process, and removes it at the end.
RUN_FOLDER = Path(constants.DEFAULT_LOCAL_TMP)
_PATH_OPTIONS = ("kubeconfig", "ca_cert", "ssl_ca_cert", "client_cert", "cert_file", "client_key", "key_file")

# This runs in the playbook's process, which prints for its workers. Into a pipe, as in CI, it would otherwise hold our
# progress lines back until the wait that they are about has ended.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(line_buffering=True)
# The collector need not go through what a worker inherits, which would copy all its pages.
os.register_at_fork(after_in_child=gc.freeze)


class KubeAction(ActionBase):  # type: ignore[misc]
    operation: ClassVar[Operation]
    # The module that is shipped, if it is not the task's own.
    module: ClassVar[str | None] = None

    _supports_check_mode = True
    _supports_async = True
    _host = ""
    _wait = ""

    def is_api_lost(self) -> bool:
        """Whether another worker has meanwhile waited its full time for the API server, so that this one need not."""
        return False

    def has_news(self) -> bool:
        """Whether the controller has learnt something that a call which is waiting should come back for."""
        return False

    def prepare(self, arguments: Object, task_vars: Object) -> Object:
        """Do on the controller what only it can, such as reading `src`; return the module's arguments."""
        return arguments

    def run(self, tmp: None = None, task_vars: Object | None = None) -> Object:
        super().run(tmp, task_vars)
        task_vars = task_vars or {}
        self._host, self._repeats = task_vars.get("inventory_hostname", ""), news.Repeats()
        _exit_with_the_playbook()
        if self._task.become is False:
            # It holds even against `-e ansible_become=true`, which is meant for the nodes.
            self._connection.set_become_plugin(None)
        arguments = plain(self._task.args)
        try:
            if typos.is_ours(file := Path(self._task.get_path().rpartition(":")[0]).resolve()):
                connection = _connection(self.variable("clusterops_connection", task_vars))
                typos.refuse_typos(file, task_vars, connection, self._loader)
                arguments.update(connection)
            result = self.execute(self.prepare(arguments, task_vars), task_vars)
        except Failure as failure:
            result = failure.as_result()
        return _fit_to_print(result)

    def execute(self, arguments: Object, task_vars: Object) -> Object:
        pin = RUN_FOLDER / f"cluster-{self.connection_key(arguments)}"
        if pin.is_symlink() and not arguments.get("cluster_uid"):
            arguments = {**arguments, "cluster_uid": os.readlink(pin)}
        result = self._run_here(arguments) if self.can_run_here(task_vars) else self._ship(arguments, task_vars)
        if "cluster" in result:
            # A link, because it appears whole or not at all.
            with contextlib.suppress(FileExistsError):
                pin.symlink_to(result["cluster"]["uid"])
        return result

    def variable(self, name: str, task_vars: Object, default: object = None) -> Any:
        return plain(self._templar.template(task_vars.get(name, default)))

    def connection_key(self, arguments: Object) -> str:
        """The same for all tasks that mean the same cluster."""
        options = {name: arguments.get(name) for name in ("kubeconfig", "context", "host")}
        environment: Object = {}
        self._compute_environment_string(environment)
        chosen = {name: value for name, value in environment.items() if name.startswith(("KUBECONFIG", "K8S_AUTH"))}
        where = "" if self.is_local else self._play_context.remote_addr
        return hashlib.sha256(json.dumps([options, chosen, where], sort_keys=True, default=str).encode()).hexdigest()

    def validate(self, arguments: Object) -> ValidationResult:
        return ArgumentSpecValidator(self.operation.argument_spec, **self.operation.rules).validate(arguments)

    def show(self, text: str, kind: str = news.SAID, **facts: object) -> None:
        if not self._task.no_log:
            news.announce(kind, text, host=self._host, **facts)

    def whisper(self, kind: str, text: str = "", **facts: object) -> None:
        if not self._task.no_log:
            news.whisper(kind, text, host=self._host, **facts)

    def hear(self, kind: str, text: str) -> None:
        """What the module's function tells its listeners."""
        if kind != PHASE and text != self._wait:
            self.whisper(news.WAITS, printable(text, keep=""))
        self._wait = "" if kind == PHASE else text

    def _say(self, line: str) -> None:
        """One line, whatever a name or a message from the cluster has in it."""
        text = printable(line, keep="")
        if line != self._wait:
            self.show(text)
        elif news.News.has_reader or self._repeats.is_due(text):
            self.show(text, news.STILL_WAITS)

    @property
    def is_local(self) -> bool:
        return bool(self._connection.transport in ("local", "ansible.builtin.local"))

    @property
    def shares_credentials(self) -> bool:
        """Whether this process can reach the cluster just as the module would."""
        return self.is_local and not self._connection.become and not libraries.MISSING

    def can_run_here(self, task_vars: Object) -> bool:
        wanted = boolean(self.variable("clusterops_in_worker", task_vars, True), strict=False)
        return wanted and self.shares_credentials and not self._task.async_val

    def _run_here(self, arguments: Object) -> Object:
        with self.task_environment():
            checked = self.validate(arguments)
            if checked.error_messages:
                result = Failure(refusal_of(checked)).as_result()
            else:
                task = Task(checked.validated_parameters, self._task.check_mode, self._say, self.is_api_lost)
                task.folder, task.may_have_news = RUN_FOLDER, self.has_news
                task.listeners.append(self.hear)
                result = self.operation.run(task, self._task.diff)
                if task.warnings:
                    result["warnings"] = task.warnings
        secrets = checked._no_log_values
        return dict(remove_values(result, secrets)) if secrets else result

    def _ship(self, arguments: Object, task_vars: Object) -> Object:
        if self.is_local:
            # Under `become` too, ~ is the user's own.
            paths = {name: value for name in _PATH_OPTIONS if isinstance(value := arguments.get(name), str) and value}
            arguments.update({name: _expanded(value) for name, value in paths.items()})
        in_background = self._task.async_val and not self._connection.has_native_async
        # A local module starts in this folder, the playbook's. A relative path means where the user stands.
        folder = self._loader.get_basedir()
        self._loader.set_basedir(os.getcwd())
        try:
            result: Object = self._execute_module(self.module, arguments, task_vars=task_vars, wrap_async=in_background)
        finally:
            self._loader.set_basedir(folder)
        for bookkeeping in ("invocation", "ansible_parsed"):
            result.pop(bookkeeping, None)
        if not in_background:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        return result

    @contextlib.contextmanager
    def task_environment(self) -> Iterator[None]:
        """The task's `environment:`, which Ansible applies only to the commands that it starts."""
        wanted: Object = {}
        self._compute_environment_string(wanted)
        before = dict(os.environ)
        os.environ.update({str(name): str(value) for name, value in wanted.items()})
        try:
            yield
        finally:
            if wanted:
                os.environ.clear()
                os.environ.update(before)


def nameless_file() -> int:
    """The descriptor of a file that every process forked from here shares, and that goes with the last of them."""
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


def refusal_of(checked: ValidationResult) -> str:
    return ("Unsupported parameters: " if isinstance(checked.errors[0], UnsupportedError) else "") + str(
        checked.errors.msg
    )


def plain(value: object) -> Any:
    """As a shipped module would get it."""
    return json.loads(json.dumps(value, default=_as_text))


def _fit_to_print(result: Object) -> Object:
    """Ansible prints these two as they are."""
    if isinstance(result.get("msg"), str):
        result["msg"] = printable(result["msg"])
    if isinstance(result.get("warnings"), list):
        result["warnings"] = [printable(item) if isinstance(item, str) else item for item in result["warnings"]]
    return result


def _connection(value: object) -> Object:
    """From `-e name=value` it comes as text."""
    try:
        return dict(check_type_dict(value or {}))
    except (TypeError, ValueError):
        # The value is not quoted: it may hold a token.
        raise Failure(
            """clusterops_connection is not a dict. Write it as: -e '{"clusterops_connection": {"context": "prod"}}'"""
        ) from None


def _as_text(value: object) -> str:
    """A date that YAML has parsed, or a value from a vault."""
    return value.isoformat() if isinstance(value, date) else str(value)


def _expanded(paths: str) -> str:
    return os.pathsep.join(map(os.path.expanduser, paths.split(os.pathsep)))


def _exit_with_the_playbook() -> None:
    """After `kill -9` of the playbook its workers run on. Ours must not go on evicting pods for nobody."""
    playbook = multiprocessing.parent_process()

    def stand_guard(parent: int | None) -> None:
        while os.getppid() == parent:
            time.sleep(0.05)
        os._exit(1)

    if playbook and not any(thread.name == __name__ for thread in threading.enumerate()):
        threading.Thread(target=stand_guard, args=(playbook.pid,), name=__name__, daemon=True).start()
