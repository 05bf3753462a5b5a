"""Reach the running play from the playbook's own process, where Ansible imports an action before it forks a worker."""

from __future__ import annotations

import inspect
import os
import traceback
from collections.abc import Callable

from ansible.playbook.play import Play
from ansible.plugins.strategy import StrategyBase

_VISITORS: list[Callable[[StrategyBase, Play], None]] = []
before_each_fork = _VISITORS.append


def _visit() -> None:
    """A worker is forked from inside its strategy's `run`, which has the play."""
    for frame, _line in traceback.walk_stack(inspect.currentframe()):
        if frame.f_code.co_name == "run" and isinstance(strategy := frame.f_locals.get("self"), StrategyBase):
            for visitor in _VISITORS:
                visitor(strategy, frame.f_locals["iterator"]._play)


os.register_at_fork(before=_visit)
