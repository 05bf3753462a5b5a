"""What etcd holds, reached without the API server."""

from __future__ import annotations

import base64
import json
from collections.abc import Mapping

from .access import Access
from .api import Api, Object

_ROOT = "/registry/"
# etcd takes 128 writes and 1.5 MiB in one request.
_MOST_WRITES = 128
_MOST_BYTES = 1 << 20
# The kinds that the API server does not store under their plural.
_FOLDERS = {
    "nodes": "minions",
    "services": "services/specs",
    "endpoints": "services/endpoints",
    "ingresses": "ingress",
    "replicationcontrollers": "controllers",
    "customresourcedefinitions": "apiextensions.k8s.io/customresourcedefinitions",
    "apiservices": "apiregistration.k8s.io/apiservices",
}


def folder_of(plural: str) -> str:
    """How the keys of a built-in kind begin. The namespace, if there is one, and the name follow."""
    return f"{_FOLDERS.get(plural, plural)}/"


class Storage:
    def __init__(self, etcd: Access) -> None:
        self._etcd = Api(etcd)

    def revisions(self) -> dict[str, str]:
        """When each object last changed, by its key, such as `pods/default/web`."""
        span = {"key": _encoded(_ROOT), "range_end": _encoded(f"{_ROOT}~"), "keys_only": True}
        entries = self._etcd.create("/v3/kv/range", span)["kvs"]
        return {base64.b64decode(entry["key"]).decode().removeprefix(_ROOT): entry["mod_revision"] for entry in entries}

    def version(self) -> str:
        return str(self._etcd.get("/version")["etcdserver"])

    def is_up(self) -> bool:
        return bool(self._etcd.create("/v3/kv/range", {"key": _encoded(_ROOT)}))

    def put(self, objects: Mapping[str, Object]) -> None:
        """Store them by their keys. The API server reads JSON from etcd as well as what it writes itself."""
        batch: list[Object] = []
        size = 0
        for key, subject in objects.items():
            value = _encoded(json.dumps(subject, separators=(",", ":")))
            if len(batch) == _MOST_WRITES or size + len(value) > _MOST_BYTES:
                self._etcd.create("/v3/kv/txn", {"success": batch})
                batch, size = [], 0
            batch.append({"request_put": {"key": _encoded(_ROOT + key), "value": value}})
            size += len(value)
        self._etcd.create("/v3/kv/txn", {"success": batch})

    def close(self) -> None:
        self._etcd.close()


def _encoded(key: str) -> str:
    return base64.b64encode(key.encode()).decode()
