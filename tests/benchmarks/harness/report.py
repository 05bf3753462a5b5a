"""A scene's results as Markdown."""

from __future__ import annotations

import inspect
import os
import platform
from collections.abc import Sequence
from importlib.metadata import version

from .bench import Bench, Figure, Measurement


def page(name: str, description: str, bench: Bench) -> str:
    server = bench.cluster.api.get("/version")["gitVersion"]
    setting = (
        f"Kubernetes {server}, etcd {bench.cluster.storage.version()}, ansible-core {version('ansible-core')}, "
        f"Python {platform.python_version()}, {len(os.sched_getaffinity(0))} cores ({platform.machine()})."
    )
    trial = bench.size < 1
    if trial:
        setting += f" A trial at {bench.size:g} of the size: the targets do not apply."
    runs = _table(("Run", "Seconds", "Requests", "MB received", "Peak MB"), [_run(item) for item in bench.measurements])
    figures = _table(("Figure", "Measured", "Target"), [_figure(item, trial) for item in bench.figures])
    return "\n\n".join([f"### {name}", inspect.cleandoc(description), runs, figures, setting]) + "\n"


def _run(run: Measurement) -> Sequence[str]:
    received = "" if run.bytes_received is None else f"{run.bytes_received / 1e6:,.2f}"
    name = f"{run.name} (failed)" if run.outcome.rc else run.name
    return name, f"{run.seconds:.1f}", f"{run.requests:,}", received, f"{run.megabytes:,.0f}"


def _figure(figure: Figure, trial: bool) -> Sequence[str]:
    bounds = (("at least", figure.at_least), ("at most", figure.at_most))
    target = " and ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)
    if target and not trial:
        target += ": met" if figure.met else ": MISSED"
    return figure.name, f"{figure.value:,.2f}", target


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heads, *rows)]
    lines = [heads, ["-" * width for width in widths], *rows]
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
