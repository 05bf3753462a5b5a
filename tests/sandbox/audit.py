"""Who asked the API server for what, from its audit log."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

# A request is logged before it is served, so it is on file by the time that its sender has an answer.
POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["ResponseStarted", "ResponseComplete", "Panic"],
    "rules": [
        {"level": "None", "userGroups": ["sandbox:internal"]},
        {"level": "None", "users": ["system:apiserver"]},
        {"level": "Metadata"},
    ],
}
_WRITES = ("create", "update", "patch", "delete", "deletecollection")
_QUESTIONS = ("/apis/authorization.k8s.io/", "/apis/authentication.k8s.io/")


@dataclass(frozen=True)
class Request:
    user: str
    verb: str
    resource: str
    name: str
    uri: str

    @property
    def is_write(self) -> bool:
        """Whether it could change anything: dry runs and access reviews cannot."""
        return self.verb in _WRITES and "dryRun=" not in self.uri and not self.uri.startswith(_QUESTIONS)


class Audit:
    """The requests since the last `clear` or reset, less those of `Sandbox.api`, the rivals and the controllers."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._offset = 0
        path.touch()

    def clear(self) -> None:
        self._offset += sum(map(len, self._lines()))

    def requests(self, user: str | None = None) -> list[Request]:
        return [request for request in map(_parse, self._lines()) if user in (None, request.user)]

    def writes(self, user: str | None = None) -> list[Request]:
        """Without dry runs and access reviews."""
        return [request for request in self.requests(user) if request.is_write]

    def counts(self) -> Counter[str]:
        """The number of requests by user."""
        return Counter(request.user for request in self.requests())

    def _lines(self) -> list[bytes]:
        with self.path.open("rb") as log:
            log.seek(self._offset)
            # In one read: iterating would give a line that is just being written in two halves.
            return [line for line in log.read().splitlines(keepends=True) if line.endswith(b"\n")]


def _parse(line: bytes) -> Request:
    event = json.loads(line)
    target = event.get("objectRef", {})
    resource = "/".join(filter(None, (target.get("resource"), target.get("subresource"))))
    user = event["user"].get("username", "")
    return Request(user, event["verb"], resource, target.get("name", ""), event["requestURI"])
