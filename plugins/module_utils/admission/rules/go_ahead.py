"""Whether a node is to start at all, however many slots are free."""

from __future__ import annotations

import time

from ...core.failure import Failure
from ...core.objects import Object, name_of
from ...core.prose import count, some
from ...nodes.rules.quorum import is_control_plane
from ...state.journal import DONE, NOT_STARTED, SKIPPED, STOPPED, Journal
from ...state.record import FAILED
from .settings import Settings
from .windows import SHUT, has_shut, is_out_already

LEFT_OUT = "it was left out with rollout_skip"


class TurnedAway(Exception):
    """The node is done already, or the rollout has stopped."""

    def __init__(self, outcome: str, why: str) -> None:
        super().__init__(why)
        self.outcome = outcome


def require_go_ahead(node: Object, settings: Settings, journal: Journal) -> None:
    membership = settings.membership
    if membership.key and not journal.data:
        raise TurnedAway(NOT_STARTED, "the rollout's journal was deleted")
    if membership.key and journal.is_through(node):
        raise TurnedAway(DONE, "it is done already")
    if away := withdrawal(node, journal):
        raise away
    failures = [
        entry
        for entry in journal.entries.values()
        if entry.outcome == FAILED and entry.run not in membership.earlier_runs
        # A task with `until` may try its own node again.
        if membership.key or entry.name != name_of(node)
    ]
    if len(failures) > settings.options.max_failures or any(entry.stops_rollout for entry in failures):
        why = f"{count(len(failures), 'node')} failed ({some(entry.name for entry in failures)})"
        if membership.key:
            raise TurnedAway(NOT_STARTED, why)
        raise Failure(
            f"{name_of(node)} was not started, because {why} in this run. "
            "Fix that and run the same command again, or raise max_failures."
        )
    if journal.control == STOPPED:
        raise TurnedAway(NOT_STARTED, "the rollout was stopped")
    if membership.deadline is not None and time.time() >= membership.deadline:
        raise TurnedAway(NOT_STARTED, "the deadline has passed")
    if has_shut(membership.window_shuts) and not is_out_already(node):
        raise TurnedAway(NOT_STARTED, SHUT)


def withdrawal(node: Object, journal: Journal) -> TurnedAway | None:
    """Why the node is no longer wanted. Unlike a stop, this ends a drain too."""
    if journal.abandoned:
        return TurnedAway(NOT_STARTED, "the rollout was abandoned")
    return TurnedAway(SKIPPED, LEFT_OUT) if name_of(node) in journal.left_out else None


def stops_rollout(node: Object, settings: Settings, journal: Journal) -> bool:
    """Whether this node's failure is one too many, whatever max_failures says."""
    membership = settings.membership
    are_canaries_out = len(journal.passed(but=membership.control_plane)) < membership.canary_count
    return is_control_plane(node) or name_of(node) in membership.canaries or are_canaries_out
