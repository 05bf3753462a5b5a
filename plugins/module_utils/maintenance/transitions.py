"""A node's way, as one table: a state and an event give the next state, and the steps that lead there.

Nothing else knows the order, what a resumed node repeats, or what a failure leaves.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..state import journal, record
from .rules.request import FINISHED, STARTED, Request
from .rules.states import STORED, Event, State
from .steps.deregister import Deregister
from .steps.evict import Evict, Surges
from .steps.health import Health, Soak
from .steps.history import NoteHistory
from .steps.notes import EndOfHook, NoteReboot, NoteSetback, Outcome
from .steps.silence import Silence
from .steps.slot import Cordon, Slot
from .steps.step import Maintenance, StepResult


class Transition(NamedTuple):
    to: State
    steps: Sequence[Callable[[Maintenance], StepResult]]


S, E = State, Event
SLOT, CORDON, EVICT, HEALTH, SOAK = Slot(), Cordon(), Evict(), Health(), Soak()
END_OF_HOOK, REBOOT, SETBACK = EndOfHook(), NoteReboot(), NoteSetback()
SILENCE, DEREGISTER, SURGES, HISTORY = Silence(), Deregister(SLOT), Surges(), NoteHistory()

_DRAINING = (S.DRAINING, S.PRE_DRAIN)
_RESTORING = (S.RESTORING, S.PRE_UNCORDON)
_UNCORDONED = (S.UNCORDONED, S.POST_UNCORDON)
_UNDOING = (S.UNDOING, S.UNDOING_PRE_UNCORDON)
_UNDONE = (S.UNDONE, S.UNDONE_POST_UNCORDON)
_COMPLETE = (SOAK.run, HEALTH.run, NoteHistory(is_done=True).run, Outcome(journal.DONE).run, SLOT.undo, SILENCE.undo)
_SET_BACK = (SETBACK.run, SURGES.undo, HISTORY.run)
_FAIL = (*_SET_BACK, SILENCE.undo)

_ROWS: list[tuple[Sequence[State], Event, State, Sequence[Callable[[Maintenance], StepResult]]]] = [
    # Out.
    ([S.PENDING], E.HOOK, S.CHECKING, []),
    ([S.PENDING, S.CHECKING], E.SKIP, S.SKIPPED, [Outcome(journal.SKIPPED).run]),
    ([S.PENDING, S.CHECKING], E.ADVANCE, S.ADMITTING, []),
    ([S.ADMITTING], E.ADVANCE, S.DRAINING, [SLOT.run]),
    ([S.DRAINING], E.HOOK, S.PRE_DRAIN, [SLOT.run, SILENCE.run]),
    (_DRAINING, E.ADVANCE, S.MAINTAINING, [SLOT.run, END_OF_HOOK.run, DEREGISTER.run, SILENCE.run, EVICT.run]),
    # And back.
    ([S.MAINTAINING, S.PARKED], E.ADVANCE, S.RESTORING, [REBOOT.run]),
    ([S.MAINTAINING, S.RESTORING, S.PARKED], E.PARK, S.PARKED, [REBOOT.run, HISTORY.run, Outcome(record.PARKED).run]),
    ([S.RESTORING], E.HOOK, S.PRE_UNCORDON, [HEALTH.run]),
    (_RESTORING, E.ADVANCE, S.UNCORDONED, [END_OF_HOOK.run, HEALTH.run, CORDON.undo]),
    ([S.UNCORDONED], E.HOOK, S.POST_UNCORDON, [HEALTH.run, EVICT.undo]),
    ([S.UNCORDONED], E.ADVANCE, S.DONE, [HEALTH.run, EVICT.undo, *_COMPLETE]),
    ([S.POST_UNCORDON], E.ADVANCE, S.DONE, [END_OF_HOOK.run, *_COMPLETE]),
    # When something goes wrong.
    ([S.ADMITTING, S.DRAINING], E.GIVE_UP, S.GIVEN_BACK, [*_SET_BACK, SLOT.undo, SILENCE.undo]),
    (_DRAINING, E.UNDO, S.UNDOING, _SET_BACK),
    ([S.UNDOING], E.HOOK, S.UNDOING_PRE_UNCORDON, []),
    (_UNDOING, E.ADVANCE, S.UNDONE, [END_OF_HOOK.run, HEALTH.run, CORDON.undo]),
    ([S.UNDONE], E.HOOK, S.UNDONE_POST_UNCORDON, []),
    (_UNDONE, E.ADVANCE, S.GIVEN_BACK, [SLOT.undo, SILENCE.undo]),
    (_UNDONE, E.RETRY, S.ADMITTING, [SLOT.undo, SILENCE.undo]),
    ([*_DRAINING, S.MAINTAINING, *_RESTORING, *_UNDOING, *_UNDONE, S.PARKED], E.FAIL, S.FAILED, _FAIL),
    (_UNCORDONED, E.FAIL, S.FAILED_UNCORDONED, _FAIL),
    # When a new run finds the node.
    ([*_DRAINING, S.MAINTAINING, *_UNDOING, *_UNDONE, S.FAILED], E.RESUME, S.DRAINING, []),
    (_RESTORING, E.RESUME, S.RESTORING, []),
    ([*_UNCORDONED, S.FAILED_UNCORDONED], E.RESUME, S.UNCORDONED, []),
    ([S.PARKED], E.RESUME, S.PARKED, []),
    (list(STORED), E.RESTART, S.DRAINING, []),
    # When the module is called out of turn.
    ([S.MAINTAINING], E.START, S.MAINTAINING, [EVICT.run]),
    ([S.PENDING], E.FINISH, S.DONE, []),
    ([S.ADMITTING], E.FINISH, S.DONE, [SLOT.undo]),
    ([*_DRAINING, S.FAILED], E.FINISH, S.RESTORING, [SURGES.undo]),
    ([S.FAILED_UNCORDONED], E.FINISH, S.UNCORDONED, []),
]
TABLE = {(state, event): Transition(to, steps) for states, event, to, steps in _ROWS for state in states}


def next_event(state: State, request: Request, uncordon: bool, is_retrying: bool, is_just_taken: bool) -> Event | None:
    """The first that applies, and that the table has for this state. None if the node cannot go on."""
    hooked = TABLE.get((state, E.HOOK))
    applies = {
        E.START: is_just_taken,
        E.FINISH: request.goal == FINISHED,
        E.PARK: not uncordon and request.goal != STARTED,
        E.HOOK: hooked is not None and hooked.to.hook in request.hooks,
        E.SKIP: request.skip,
        E.RETRY: is_retrying,
        E.ADVANCE: True,
    }
    return next((event for event, does in applies.items() if does and (state, event) in TABLE), None)


def ends_call(state: State, request: Request) -> bool:
    """Whether a call returns on entering this state."""
    is_last = state in (S.DONE, S.SKIPPED, S.GIVEN_BACK, S.PARKED, S.FAILED, S.FAILED_UNCORDONED)
    return is_last or state.hook in request.hooks or (state is S.MAINTAINING and request.goal == STARTED)
