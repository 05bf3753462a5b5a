"""The time on a stage. It runs as fast as life, and may skip a stretch in which everyone only waits."""

from __future__ import annotations

import mmap
import os
from pathlib import Path
from time import monotonic

# How long a process that waits may take to notice a skip.
GLANCE = 0.04


class Clock:
    """One that never skips."""

    def now(self) -> float:
        return monotonic() + self.skipped

    @property
    def skipped(self) -> float:
        return 0.0

    def book(self, at: float, is_certain: bool = True) -> None:
        """Ask that `at` is not skipped over. Something `is_certain` to happen then, or else a timeout may."""


class SharedClock(Clock):
    """The same for all processes that open it in one folder. Only one of them skips, and reads the bookings."""

    def __init__(self, folder: Path) -> None:
        self._bookings = folder / "clock-bookings"
        self._bookings.touch()
        self._read = 0
        with (folder / "clock").open("a+b") as file:
            file.truncate(8)
            self._skipped = memoryview(mmap.mmap(file.fileno(), 8)).cast("d")

    @property
    def skipped(self) -> float:
        return float(self._skipped[0])

    def skip(self, seconds: float) -> None:
        self._skipped[0] += seconds

    def book(self, at: float, is_certain: bool = True) -> None:
        with self._bookings.open("ab", buffering=0) as bookings:
            bookings.write(f"{at} {is_certain:d}\n".encode())

    def new_bookings(self) -> list[tuple[float, bool]]:
        with self._bookings.open("rb") as bookings:
            bookings.seek(self._read, os.SEEK_SET)
            # In one read: iterating would give a line that is just being written in two halves.
            lines = [line for line in bookings.read().splitlines(keepends=True) if line.endswith(b"\n")]
        self._read += sum(map(len, lines))
        return [(float(at), is_certain == b"1") for at, is_certain in map(bytes.split, lines)]
