"""What a workload lived through while its pods were moved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TypedDict

from ...core.objects import Object, condition, parse_timestamp


class Lived(TypedDict, total=False):
    # Its lowest number of ready pods.
    lowest: int
    # In seconds since the epoch: when it lost its last ready pod, and when it is known to have had one.
    down: list[float]
    up: list[float]
    # It was still down when the node was left, and the last of `up` is only that moment.
    cut: bool


def observed(lived: Lived, ready: int, now: float) -> Lived:
    seen: Lived = {**lived, "lowest": min(lived.get("lowest", ready), ready)}
    if bool(ready) != is_down(lived):
        return seen
    return merged([seen, {"up": [now]} if ready else {"down": [now]}])


def is_down(lived: Lived) -> bool:
    return max(lived.get("down") or [0]) > max(lived.get("up") or [0])


def ready_since(pods: Iterable[Object], now: float) -> float:
    """When the first of these Ready pods became so. Kubernetes cuts that time to the second."""
    stamps = filter(None, (condition(pod, "Ready").get("lastTransitionTime") for pod in pods))
    return min([now, *(parse_timestamp(stamp).timestamp() + 0.5 for stamp in stamps)])


def merged(accounts: Iterable[Lived]) -> Lived:
    """Nodes that drain together see the same outage, and one may see the end of what another saw begin."""
    every = list(accounts)
    whole: Lived = {"lowest": min(item["lowest"] for item in every if "lowest" in item)}
    if down := sorted({at for item in every for at in item.get("down", [])}):
        whole.update({"down": down})
    if up := sorted({at for item in every for at in item.get("up", [])}):
        whole.update({"up": up})
    if any(item.get("cut") for item in every):
        whole.update({"cut": True})
    return whole


def seconds_down(lived: Lived) -> int:
    """Never 0 for a workload that was down at all."""
    total, since = 0.0, None
    for at, is_up in sorted([(at, False) for at in lived.get("down", [])] + [(at, True) for at in lived.get("up", [])]):
        if since is None:
            since = None if is_up else at
        elif is_up:
            total, since = total + at - since, None
    return max(round(total), 1 if lived.get("down") else 0)


def summed_up(by_node: Iterable[Mapping[str, Lived]]) -> list[Object]:
    """For a report, with the worst first."""
    accounts: dict[str, list[Lived]] = {}
    for figures in by_node:
        for name, lived in figures.items():
            accounts.setdefault(name, []).append(lived)
    rows = [_row(name, merged(parts)) for name, parts in accounts.items()]
    return sorted(rows, key=lambda row: (-row["seconds_down"], row["lowest_ready"], row["name"]))


def _row(name: str, lived: Lived) -> Object:
    row = {"name": name, "lowest_ready": lived["lowest"], "seconds_down": seconds_down(lived)}
    return {**row, "still_down": True} if lived.get("cut") else row
