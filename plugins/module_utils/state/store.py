"""The namespace that holds our own objects."""

from __future__ import annotations

import contextlib

from ..core.objects import Object
from ..kube.client import Client
from ..kube.errors import AlreadyExists, NotFound
from ..kube.resources import NAMESPACES, Resource
from .record import PREFIX

NAMESPACE = "clusterops-upgrade"
# Tells our objects apart: `admission`, `run`, `rollout`, `history`, `archive` or `upgrade`.
KIND_LABEL = PREFIX + "kind"


def create(client: Client, resource: Resource, body: Object) -> Object:
    """One try, making the namespace on first use."""
    try:
        return client.create(resource.path(namespace=NAMESPACE), body)
    except NotFound:
        with contextlib.suppress(AlreadyExists):
            client.create(NAMESPACES.path(), {"metadata": {"name": NAMESPACE}})
        return client.create(resource.path(namespace=NAMESPACE), body)


def write_keys(client: Client, path: str, data: Object) -> Object:
    """Change these keys of a ConfigMap. Its managedFields go, since they would repeat every key to every reader."""
    return client.retry(lambda: client.patch(path, {"metadata": {"managedFields": [{}]}, "data": data}, "merge"))
