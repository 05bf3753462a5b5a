"""Note, for the status, how long a node has taken and what its workloads have lived through."""

from __future__ import annotations

from dataclasses import dataclass

from ...admission.journal import entry_in_detail
from ...core.objects import Object, dig
from ...drain.availability import concluded
from ...drain.rules.availability import merged
from ...state import history
from ...state.figures import figures_data, figures_of
from ...state.journal import DONE, key_for
from .step import Maintenance, Step, StepResult


@dataclass
class NoteHistory(Step):
    is_done: bool = False

    def run(self, node: Maintenance) -> StepResult:
        baseline = node.held.record.baseline
        figures = concluded(node.task.client, dig(baseline, "workloads") or [], dig(baseline, "lived") or {})
        if node.settings.membership.key:
            self._store(node, figures)
        return StepResult(returns={"lived": figures} if figures else {})

    def _store(self, node: Maintenance, figures: Object) -> None:
        client, subject, key = node.task.client, node.held.node, node.settings.membership.key
        if self.is_done and not node.settings.membership.is_large:
            found = history.write(client, key, {key_for(subject): str(entry_in_detail(subject, DONE))})
        elif figures:
            found = history.find(client, key)
        else:
            return
        # A node that was given back has been here before.
        earlier = figures_of(found, subject)
        whole = {**earlier, **{name: merged([lived, earlier.get(name, {})]) for name, lived in figures.items()}}
        if figures and (data := figures_data(found, subject, whole)):
            history.write(client, key, data)
