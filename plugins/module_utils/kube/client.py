"""Requests by path, on plain dicts.

Reads are retried here. A write is tried once: its caller wraps the read, the decision and the write together in
`retry` or `update`, so that a write whose answer was lost is checked before it is repeated.
"""

from __future__ import annotations

import builtins
import json
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode

from ..core.failure import Failure
from ..core.objects import FIELD_MANAGER, Object, uid_of
from ..core.patches import Patch
from .connection import JSON_PATCH, Connection
from .deadline import Deadline
from .errors import ApiError, Conflict, Expired, NotFound, Throttled, Transient, Uncertain
from .options import DEFAULT_API_TIMEOUT
from .resources import NAMESPACES

T = TypeVar("T")
R = TypeVar("R")
Snapshot = tuple[list[Object], str]

CONCURRENCY = 16
_PAGE_SIZE = 500
_REQUEST_TIMEOUT = 35
_FIRST_PAUSE = 0.01
# A conflict is won by trying often; a server in trouble is helped by waiting.
_LONGEST_PAUSE_AFTER_CONFLICT = 0.25
_LONGEST_PAUSE = 3.0
# A patch's `test` compares the JSON text, so a value with one of these would never equal the server's spelling of it.
_AS_GO_WRITES = {ord(char): f"\\u{ord(char):04x}" for char in "<>&\u2028\u2029"}
_PATCH_TYPES = {
    "json": JSON_PATCH,
    "merge": "application/merge-patch+json",
    "strategic": "application/strategic-merge-patch+json",
    "apply": "application/apply-patch+yaml",
}


@dataclass(frozen=True)
class Update:
    """The object that a write was computed from, and the server's answer to it."""

    before: Object
    after: Object
    changed: bool


class Client:
    """Safe to share between threads. Keyword arguments become the query; those that are None are left out."""

    def __init__(
        self, options: Mapping[str, Any], on_outage: Callable[[Transient, float], None] = lambda *args: None
    ) -> None:
        """`on_outage` is told of each failed try and of the seconds left. It may raise, to give up."""
        self.connection = Connection(options)
        self.api_timeout: float = DEFAULT_API_TIMEOUT if options.get("api_timeout") is None else options["api_timeout"]
        self.retries: Counter[str] = Counter()
        self._on_outage = on_outage
        self._throttled_until = 0.0

    def close(self) -> None:
        self.connection.close()

    def cluster_uid(self) -> str:
        return uid_of(self.get(NAMESPACES.path("kube-system")))

    def request(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None, **query: object
    ) -> Object:
        """One try."""
        # When the server asks one thread to slow down, all of them do.
        time.sleep(max(0.0, self._throttled_until - time.monotonic()))
        sent = {"Accept": "application/json", "Accept-Encoding": "gzip", "Content-Type": "application/json"}
        content = None if body is None else json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()
        if content and (headers or {}).get("Content-Type") == JSON_PATCH:
            content = content.decode().translate(_AS_GO_WRITES).encode()
        timeout = min(_REQUEST_TIMEOUT, max(self.api_timeout / 2, 1))
        try:
            response = self.connection.send(method, url_of(path, query), content, {**sent, **(headers or {})}, timeout)
        except Throttled as error:
            # A webhook answers an eviction with 429 too, and means that one pod.
            if not path.endswith("/eviction"):
                self._throttled_until = time.monotonic() + min(error.status.retry_after, self.api_timeout)
            raise
        try:
            answer: Object = json.loads(response.data)
        except ValueError:
            raise ApiError(f"{self.connection.server} answered {path} with no JSON: is it an API server?") from None
        return answer

    def retry(
        self,
        attempt: Callable[[], T],
        deadline: Deadline | None = None,
        on: tuple[type[ApiError], ...] = (Conflict, Transient),
    ) -> T:
        """The one retry, by default for `api_timeout` seconds. Past the deadline, the last real error is raised."""
        deadline, pause = deadline or Deadline(self.api_timeout), _FIRST_PAUSE
        while True:
            try:
                return attempt()
            except on as error:
                if deadline.passed:
                    raise
                self.retries[type(error).__name__] += 1
                if isinstance(error, Transient):
                    self._on_outage(error, deadline.remaining)
                pause = min(pause * 2, _LONGEST_PAUSE_AFTER_CONFLICT if isinstance(error, Conflict) else _LONGEST_PAUSE)
                time.sleep(min(error.status.retry_after + random.uniform(0, pause), deadline.remaining))

    def get(self, path: str, headers: Mapping[str, str] | None = None, **query: object) -> Object:
        return self.retry(lambda: self.request("GET", path, None, headers, **query), on=(Transient,))

    def text(self, path: str) -> str:
        """For what is not JSON, such as /metrics."""
        headers = {"Accept": "text/plain", "Accept-Encoding": "gzip"}
        answer = self.retry(lambda: self.connection.send("GET", path, None, headers, _REQUEST_TIMEOUT), on=(Transient,))
        return str(answer.data.decode(errors="replace"))

    def find(self, path: str) -> Object | None:
        try:
            return self.get(path)
        except NotFound:
            return None

    def list(self, path: str, keep: Callable[[Object], Object] | None = None, **query: object) -> builtins.list[Object]:
        """All the items, fresh from the server, page by page. `keep` cuts each down, to bound memory."""
        return self.snapshot(path, keep, **query)[0]

    def snapshot(self, path: str, keep: Callable[[Object], Object] | None = None, **query: object) -> Snapshot:
        """Like `list`, with the version to watch from."""

        def pages() -> Snapshot:
            items: builtins.list[Object] = []
            position = None
            while True:
                page = self.get(path, None, **{"limit": _PAGE_SIZE, "continue": position, **query})
                items += map(keep, page["items"] or []) if keep else page["items"] or []
                if not (position := page["metadata"].get("continue")):
                    return items, page["metadata"]["resourceVersion"]

        return self.retry(pages, on=(Expired,))

    def create(self, path: str, body: Object, dry_run: bool = False, **query: object) -> Object:
        return self.request("POST", path, body, None, **_write_query(dry_run, query))

    def replace(self, path: str, body: Object, dry_run: bool = False, **query: object) -> Object:
        return self.request("PUT", path, body, None, **_write_query(dry_run, query))

    def patch(self, path: str, body: object, kind: str = "json", dry_run: bool = False, **query: object) -> Object:
        """Send a `json`, `merge`, `strategic` or `apply` patch."""
        return self.request("PATCH", path, body, {"Content-Type": _PATCH_TYPES[kind]}, **_write_query(dry_run, query))

    def delete(self, path: str, dry_run: bool = False, **options: object) -> Object:
        """Keyword arguments are DeleteOptions, such as `preconditions`."""
        return self.request("DELETE", path, {**options, "dryRun": ["All"] if dry_run else None})

    def update(
        self, path: str, decide: Callable[[Object], Patch], known: Object | None = None, dry_run: bool = False
    ) -> Update:
        """Read, decide and write, again after each conflict, until the write holds or `decide` wants none.

        `decide` returns a JSON patch that tests what it relies on. `known`, a recent copy, saves the first read.
        """
        unanswered: Object | None = None

        def attempt() -> Update:
            nonlocal known, unanswered
            current, known = known or self.request("GET", path), None
            patch = decide(current)
            if not patch:
                return Update(unanswered or current, current, unanswered is not None)
            try:
                return Update(current, self.patch(path, patch, dry_run=dry_run), True)
            except Uncertain:
                unanswered = current
                raise

        return self.retry(attempt)


def parallel_try(work: Callable[[T], R], items: Iterable[T]) -> list[R | Failure]:
    """Do `work` on a few items at a time. A failure takes its item's place, and hides no other result."""

    def outcome(item: T) -> R | Failure:
        try:
            return work(item)
        except Failure as failure:
            return failure

    return parallel_map(outcome, items)


def parallel_map(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """Like `parallel_try`, for reads: the first failure is raised."""
    with ThreadPoolExecutor(CONCURRENCY) as pool:
        return list(pool.map(work, items))


def url_of(path: str, query: Mapping[str, object]) -> str:
    given = {key: value for key, value in query.items() if value is not None}
    return f"{path}?{urlencode(given)}" if given else path


def _write_query(dry_run: bool, query: Mapping[str, object]) -> Object:
    return {"fieldManager": FIELD_MANAGER, "dryRun": "All" if dry_run else None, **query}
