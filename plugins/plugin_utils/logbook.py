"""What this run's workers have seen, kept in the run's own folder for the summary and the report.

Nothing here is needed to resume: that state is in the cluster.
"""

from __future__ import annotations

import contextlib
import dataclasses
import json
import time
from collections.abc import Collection, Iterable

from ..module_utils.core.objects import Object
from ..module_utils.maintenance.rules.setbacks import LOST_HOST
from ..module_utils.rollout.report.summary import OUTCOMES, Call
from ..module_utils.state.journal import DEFERRED, NOT_STARTED
from ..module_utils.state.record import FAILED
from .action import RUN_FOLDER


class Logbook:
    def __init__(self, rollout: str) -> None:
        self._folder = RUN_FOLDER / f"rollout-{rollout}"
        self._under_way = self._folder / "under-way"
        self._ended = self._folder / "ended"
        self._calls = self._folder / "calls"
        self._api_lost = self._folder / "api-lost"
        for folder in (self._under_way, self._ended):
            folder.mkdir(parents=True, exist_ok=True)

    @classmethod
    def all(cls) -> list[Logbook]:
        return [cls(folder.name.removeprefix("rollout-")) for folder in RUN_FOLDER.glob("rollout-*")]

    def open(self, overview: Object) -> None:
        for stale in (*self._ended.iterdir(), self._calls):
            stale.unlink(missing_ok=True)
        (self._folder / "overview").write_text(json.dumps(overview))

    @property
    def overview(self) -> Object:
        return dict(json.loads((self._folder / "overview").read_text()))

    @property
    def calls(self) -> list[Call]:
        # Another worker may be halfway through the last line.
        lines = self._calls.read_text().split("\n")[:-1] if self._calls.exists() else []
        return [Call(**json.loads(line)) for line in lines]

    @property
    def ended(self) -> int:
        return sum(1 for dummy in self._ended.iterdir())

    @property
    def has_lost_api(self) -> bool:
        return self._api_lost.exists()

    @property
    def is_idle(self) -> bool:
        """No host is between two calls, where it may be in a task file."""
        return not any(play for host, play in self._markers().values())

    def _write(self, call: Call) -> None:
        with self._calls.open("ab", buffering=0) as calls:
            calls.write(json.dumps(dataclasses.asdict(call)).encode() + b"\n")

    def add(self, call: Call, host: str, play: str) -> bool:
        """For a call that has reached the API server. Returns whether it ended the node's way."""
        self._write(call)
        self._api_lost.unlink(missing_ok=True)
        if call.phase not in (*OUTCOMES, DEFERRED):
            (self._under_way / call.node).write_text(json.dumps([host, play]))
            return False
        (self._under_way / call.node).unlink(missing_ok=True)
        is_news = call.phase not in (DEFERRED, NOT_STARTED) and not (self._ended / call.node).exists()
        if is_news:
            (self._ended / call.node).touch()
        return is_news

    def add_without_api(self, call: Call, host: str) -> None:
        """The cluster has not heard of this failure. Whoever reaches it next finds the node stranded, and tells it."""
        self._write(call)
        (self._under_way / call.node).write_text(json.dumps([host, ""]))
        self._api_lost.touch()

    def add_untried(self, node: str) -> None:
        self._write(Call(node, NOT_STARTED, "the API server could not be reached", time.time()))
        (self._under_way / node).unlink(missing_ok=True)

    def add_lost(self, nodes: Iterable[str]) -> None:
        for node in nodes:
            self.add(Call(node, FAILED, LOST_HOST, time.time()), "", "")

    def stranded(self, dropped: Collection[str], play: str | None = None) -> list[str]:
        """Nodes under way whose hosts have `dropped` out, or, given the `play`, were left behind by an earlier one."""
        return [node for node, (host, its) in self._markers().items() if host in dropped or play not in (None, its)]

    def _markers(self) -> dict[str, list[str]]:
        found = {}
        for marker in self._under_way.iterdir():
            # Another worker may be writing or removing it, and then its host is plainly still there.
            with contextlib.suppress(FileNotFoundError, ValueError):
                found[marker.name] = json.loads(marker.read_text())
        return found
