"""A rollout's history: its nodes' names, times and figures, in the form of a journal. Nothing is decided by it.

It is kept apart because each node reads the journal several times, and waiting nodes are sent it at every change.
"""

from __future__ import annotations

import contextlib

from ..core.objects import Object, name_of, uid_of
from ..kube.client import Client
from ..kube.errors import Forbidden, Invalid, NotFound
from ..kube.resources import CONFIG_MAPS
from . import store
from .journal import Journal

_KIND = "history"
# Where it has been deleted, or a quota or a policy is against it, the rollout does without.
_REFUSALS = (NotFound, Forbidden, Invalid)


def begin(client: Client, journal: Journal, is_afresh: bool) -> None:
    """Kubernetes removes it with the journal, which owns it."""
    owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": name_of(journal.config_map)}
    owners = [{**owner, "uid": uid_of(journal.config_map)}]
    with contextlib.suppress(*_REFUSALS):
        if not (found := client.find(_path(journal.key))):
            metadata = {"name": f"{_KIND}-{journal.key}", "labels": {store.KIND_LABEL: _KIND}}
            store.create(client, CONFIG_MAPS, {"metadata": {**metadata, "ownerReferences": owners}})
        elif is_afresh or found["metadata"].get("ownerReferences") != owners:
            client.patch(_path(journal.key), {"metadata": {"ownerReferences": owners}, "data": None}, "merge")


def find(client: Client, key: str) -> Journal:
    with contextlib.suppress(*_REFUSALS):
        return Journal(client.get(_path(key)))
    return Journal()


def write(client: Client, key: str, data: Object) -> Journal:
    """Returns all of it."""
    with contextlib.suppress(*_REFUSALS):
        return Journal(store.write_keys(client, _path(key), data))
    return Journal()


def _path(key: str) -> str:
    return CONFIG_MAPS.path(f"{_KIND}-{key}", store.NAMESPACE)
