"""A small JSON client by URL path. It never repeats a write, and can reach nothing but loopback."""

from __future__ import annotations

import builtins
import contextlib
import http.client
import json
import select
import socket
import ssl
from collections.abc import Iterator
from urllib.parse import urlencode

from ...core.objects import Object
from .access import Access
from .waiting import wait_until

__all__ = ["NODES", "PODS", "UNREACHABLE", "Api", "ApiError", "Object", "Watch"]

NODES = "/api/v1/nodes"
PODS = "/api/v1/pods"
# What a request raises while the server is away.
UNREACHABLE = (OSError, http.client.HTTPException)

_PATCH_TYPES = {
    "merge": "application/merge-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "json": "application/json-patch+json",
}
_SCRATCH = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class ApiError(Exception):
    """The server's refusal: the HTTP `status`, and the `reason` and `body` of its answer."""

    def __init__(self, request: str, status: int, content: bytes) -> None:
        try:
            self.body: Object = json.loads(content)
        except ValueError:
            self.body = {"message": content.decode(errors="replace")}
        self.status = status
        self.reason: str = self.body.get("reason", "")
        super().__init__(f"{request}: {status} {self.body.get('message', '')}")


class Watch:
    """An open stream of (event type, object). Another thread may close it."""

    def __init__(self, connection: http.client.HTTPSConnection, response: http.client.HTTPResponse) -> None:
        self._connection = connection
        self._response = response

    def __iter__(self) -> Iterator[tuple[str, Object]]:
        with contextlib.closing(self._connection):
            for line in self._response:
                if not line.endswith(b"\n"):
                    raise http.client.IncompleteRead(line)
                event = json.loads(line)
                if event["type"] == "ERROR":
                    raise ApiError("watch", event["object"]["code"], json.dumps(event["object"]).encode())
                yield event["type"], event["object"]

    def close(self) -> None:
        if stream := self._connection.sock:
            with contextlib.suppress(OSError):
                # Below TLS, whose state belongs to the thread that reads.
                socket.socket.shutdown(stream, socket.SHUT_RDWR)


class Api:
    """Keyword arguments become the query, as in `labelSelector="a=b"`. A refusal raises `ApiError`.

    Safe to share between threads.
    """

    def __init__(self, access: Access, timeout: float = 120) -> None:
        self._access = access
        self._timeout = timeout
        self._idle: builtins.list[http.client.HTTPSConnection] = []

    def get(self, path: str, **query: object) -> Object:
        return self.request("GET", path, query=query)

    def find(self, path: str) -> Object | None:
        """Like `get`, but None if there is no such object."""
        try:
            return self.get(path)
        except ApiError as error:
            if error.status == 404:
                return None
            raise

    def list(self, path: str, **query: object) -> builtins.list[Object]:
        return self.get(path, **query)["items"] or []

    def create(self, path: str, body: Object, **query: object) -> Object:
        return self.request("POST", path, body, query)

    def replace(self, path: str, body: Object, **query: object) -> Object:
        return self.request("PUT", path, body, query)

    def patch(self, path: str, body: object, kind: str = "merge", **query: object) -> Object:
        """Send a `merge`, `strategic` or `json` patch."""
        return self.request("PATCH", path, body, query, {"Content-Type": _PATCH_TYPES[kind]})

    def apply(self, path: str, body: Object, manager: str = "sandbox", force: bool = True) -> Object:
        query = {"fieldManager": manager, "force": str(force).lower()}
        return self.request("PATCH", path, body, query, {"Content-Type": "application/apply-patch+yaml"})

    def delete(self, path: str, options: Object | None = None, **query: object) -> Object:
        return self.request("DELETE", path, options, query)

    def watch(self, path: str, version: str, **query: object) -> Watch:
        connection = self._access.connect(timeout=None)
        query = {"watch": "true", "resourceVersion": version, **query}
        return Watch(connection, self._send(connection, "GET", f"{path}?{urlencode(query)}", None, {}))

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        query: Object | None = None,
        headers: dict[str, str] | None = None,
    ) -> Object:
        """Return the answer's JSON, or `{"text": ...}` if it is something else."""
        connection = self._connection()
        response = self._send(connection, method, f"{path}?{urlencode(query)}" if query else path, body, headers or {})
        content = response.read()
        self._idle.append(connection)
        is_json = "json" in response.headers.get("Content-Type", "")
        answer: Object = json.loads(content) if is_json else {"text": content.decode()}
        return answer

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _connection(self) -> http.client.HTTPSConnection:
        with contextlib.suppress(IndexError):
            while True:
                connection = self._idle.pop()
                # An idle connection is readable only when the server has closed it.
                if connection.sock and not _readable(connection.sock):
                    _forget_tls_errors()
                    return connection
                connection.close()
        return self._access.connect(self._timeout)

    def _send(
        self, connection: http.client.HTTPSConnection, method: str, url: str, body: object, headers: dict[str, str]
    ) -> http.client.HTTPResponse:
        headers = {"User-Agent": "sandbox", "Accept": "application/json", "Content-Type": "application/json", **headers}
        if self._access.token:
            headers["Authorization"] = f"Bearer {self._access.token}"
        content = None if body is None else json.dumps(body, separators=(",", ":")).encode()

        def answer() -> http.client.HTTPResponse | None:
            connection.request(method, url, content, headers)
            response = connection.getresponse()
            if response.status < 400:
                return response
            refusal = ApiError(f"{method} {url}", response.status, response.read())
            # So the server answers lists and watches until its cache of that kind is filled.
            if method == "GET" and response.status == 429:
                return None
            raise refusal

        try:
            return wait_until(answer, f"the server to take {method} {url}", self._timeout)
        except BaseException:
            connection.close()
            raise


def _readable(stream: socket.socket) -> bool:
    poller = select.poll()
    poller.register(stream, select.POLLIN)
    return bool(poller.poll(0))


def _forget_tls_errors() -> None:
    """Python 3.13 keeps a broken pipe on record, and fails the thread's next read with it, on whichever connection.

    Any other failure clears that record. See https://github.com/python/cpython/issues/148594.
    """
    with contextlib.suppress(ssl.SSLError):
        _SCRATCH.set_ciphers("")
