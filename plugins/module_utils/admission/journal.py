"""Read and write the journal.

A play of the user's own has no rollout. What its hosts must know of each other is kept on its run's Lease instead.
"""

from __future__ import annotations

import contextlib
import dataclasses
import time
import uuid

from ..core.objects import Object, annotations_of, name_of
from ..core.patches import Patch, guarded
from ..kube.client import Client
from ..kube.errors import NotFound
from ..kube.resources import CONFIG_MAPS
from ..nodes.rules.quorum import is_control_plane
from ..state import runs, store
from ..state.journal import DONE, SKIPPED, Entry, Journal, key_for
from ..state.record import FAILED, PREFIX, record_of
from .rules.go_ahead import stops_rollout
from .rules.settings import Settings

# A ConfigMap holds 1 MB.
_LONGEST_ERROR = 600
_MOST_ERRORS = 50


def path_of(key: str) -> str:
    return CONFIG_MAPS.path(f"rollout-{key}", store.NAMESPACE)


def find(client: Client, key: str) -> Journal | None:
    found = client.find(path_of(key))
    return Journal(found) if found else None


def read(client: Client, settings: Settings) -> Journal:
    if settings.membership.key:
        return find(client, settings.membership.key) or Journal()
    notes = annotations_of(client.find(runs.lease_path(settings.run.id)) or {})
    return Journal({"data": {key.removeprefix(PREFIX): text for key, text in notes.items()}})


def find_all(client: Client) -> list[Journal]:
    stored = client.list(CONFIG_MAPS.path(None, store.NAMESPACE), labelSelector=f"{store.KIND_LABEL}=rollout")
    return list(map(Journal, stored))


def swap(client: Client, found: Journal, data: Object, dry_run: bool = False) -> Journal:
    """One try. Raises `Conflict` if the journal is no longer as it was found."""
    version = {"resourceVersion": found.config_map["metadata"]["resourceVersion"]}
    return Journal(client.patch(path_of(found.key), {"metadata": version, "data": data}, "merge", dry_run))


def write(client: Client, key: str, data: Object) -> None:
    store.write_keys(client, path_of(key), data)


def entry_in_detail(node: Object, outcome: str) -> Entry:
    entered = record.entered if (record := record_of(node)) else {}
    return Entry(outcome, name_of(node), times=entered and {**entered, outcome: int(time.time())})


def note_vanished(client: Client, settings: Settings, name: str) -> None:
    """A node that has failed and gone. max_unavailable no longer counts it, so only this can stop the others."""
    stand_in = {"metadata": {"name": name, "uid": str(uuid.uuid5(uuid.NAMESPACE_DNS, name))}}
    note(
        client, settings, stand_in, FAILED, is_gone=True, error="It was deleted before it had come back from its tasks."
    )


def note(
    client: Client, settings: Settings, node: Object, outcome: str, is_gone: bool = False, error: str = ""
) -> None:
    """Record how a node has fared. Once it is done, no straggler can say otherwise."""
    key, run = settings.membership.key, settings.run

    def entry(journal: Journal) -> str:
        told = entry_in_detail(node, outcome) if key and not settings.membership.is_large else Entry(outcome)
        if outcome != FAILED:
            return str(told)
        has_room = key and sum(bool(other.error) for other in journal.entries.values()) < _MOST_ERRORS
        is_vital = is_gone or stops_rollout(node, settings, journal)
        why = error[:_LONGEST_ERROR] if has_room else ""
        return str(dataclasses.replace(told, name=name_of(node), run=run.id, stops_rollout=is_vital, error=why))

    def unless_done(config_map: Object) -> Patch:
        journal, path = Journal(config_map), ("data", key_for(node))
        return [] if journal.outcome_of(node) == DONE else guarded(config_map, {path: entry(journal)})

    # Whether the journal or the Lease has been deleted, the node's own record must still follow.
    with contextlib.suppress(NotFound):
        if key and outcome == DONE:
            # The details of the many that are done go into the history.
            write(client, key, {key_for(node): str(Entry(DONE))})
        elif key:
            client.update(path_of(key), unless_done)
        else:
            # Annotations hold a quarter of what a ConfigMap does, so only what another host will ask for is kept.
            matters = outcome == FAILED or (is_control_plane(node) and outcome != SKIPPED)
            if matters:
                runs.announce(client, run.id, run.holder, settings.options.heartbeat_timeout)
            patch = {"metadata": {"annotations": {PREFIX + key_for(node): entry(Journal()) if matters else None}}}
            client.retry(lambda: client.patch(runs.lease_path(run.id), patch, "merge"))
