"""A rollout's report as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

import html
import itertools
from collections import Counter
from collections.abc import Iterable, Mapping

from ...core.objects import Object
from ...core.prose import count, printable

_PHASES = {
    "waiting": "Waiting for a slot",
    "draining": "Draining",
    "maintaining": "Your tasks",
    "restoring": "Coming back",
}
_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800)
_MOST_TICKS = 8
_LONGEST_WAITS = 8
_STYLE = """
:root { color-scheme: light dark; --ink: #1c2430; --dim: #5b6675; --line: #dfe3e9; --paper: #fff; --bad: #b3261e }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ee; --dim: #9aa5b4; --line: #333c49; --paper: #14181e; --bad: #ff8a80 }
}
* { box-sizing: border-box; print-color-adjust: exact }
body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink); background: var(--paper);
  max-width: 76rem; margin: 0 auto; padding: 1.5rem; overflow-wrap: anywhere }
h1 { font-size: 1.4rem; margin: 0 } h2 { font-size: 1rem; margin: 1.5rem 0 .5rem }
p { margin: .25rem 0 } ul { margin: .25rem 0; padding-left: 1.2rem }
.dim, .axis { color: var(--dim) } .bad { color: var(--bad); font-weight: 600 }
.waiting { background: var(--line) } .draining { background: #e69f00 }
.maintaining { background: #0072b2 } .restoring { background: #009e73 }
.legend { display: flex; flex-wrap: wrap; gap: .25rem 1.5rem }
.legend i { display: inline-block; width: .8em; height: .8em; margin-right: .4em; border-radius: 2px }
.row { display: grid; grid-template-columns: minmax(6rem, 20%) 1fr 6rem; gap: .75rem; align-items: center;
  padding: 2px 0 }
summary { cursor: pointer } summary:hover { background: #8882 }
.row > :last-child { text-align: right; font-variant-numeric: tabular-nums }
.track { position: relative; height: 1.1rem }
summary .track { background: linear-gradient(90deg, var(--line) 1px, transparent 0) 0 0 / var(--step) }
.track > * { position: absolute; top: 0; bottom: 0; min-width: 1px; white-space: nowrap }
.track > .waiting { top: 35%; bottom: 35% }
.axis .track > * { transform: translateX(-50%); font-size: .85em }
.more { margin: .25rem 0 .75rem; padding-left: .75rem; border-left: 2px solid var(--line) }
.detail { white-space: pre-wrap }
td { padding: 1px 1rem 1px 0; vertical-align: top } td:first-child { text-align: right; white-space: nowrap }
@media (max-width: 40rem) { .axis .track > :nth-child(even) { display: none } .row { gap: .4rem; font-size: 12px } }
"""


class _Markup(str):
    """Text that `_tag` made. Any other text is escaped on its way in."""


def render(report: Object, title: str = "", lists: Mapping[str, Iterable[str]] | None = None) -> str:
    """`lists` come before the timeline, each under its heading."""
    title = title or f"Rollout {report['rollout']}".strip()
    head = _tag(
        "head",
        _Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">'),
        _Markup(
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        ),
        _tag("title", title),
        _tag("style", _Markup(_STYLE)),
    )
    added = [
        _tag("section", _tag("h2", heading), _tag("ul", *(_tag("li", item, class_="detail") for item in items)))
        for heading, items in (lists or {}).items()
    ]
    parts = [*_overview(report), *added, *_timeline(report), *_workloads(report), *_waits(report["nodes"])]
    body = _tag("body", _tag("h1", title), *parts)
    return f"<!DOCTYPE html>\n{_tag('html', head, body, lang='en')}\n"


def _overview(report: Object) -> list[_Markup]:
    cluster = report["cluster"]
    outcomes = [
        _tag("span", f"{len(names)} {outcome.replace('_', ' ')}", class_="bad" if outcome == "failed" else "")
        for outcome, names in report["summary"].items()
        if names
    ]
    moved = sum(len(node["evicted"]) for node in report["nodes"])
    # A report with a `state` is made from the cluster's records, which name no pods.
    totals = [] if "state" in report else [f"{count(moved, 'pod')} moved"]
    facts = [
        cluster["context"],
        cluster["server"],
        f"began {report['began']}",
        report["max_unavailable"] and f"max_unavailable {report['max_unavailable']}",
    ]
    return [
        _tag("p", " · ".join(filter(None, facts)), class_="dim"),
        _tag(
            "p", *(part for item in outcomes for part in (item, " · ")), " · ".join([*totals, _time(report["seconds"])])
        ),
    ]


def _timeline(report: Object) -> list[_Markup]:
    phases = [phase for node in report["nodes"] for phase in node["phases"]]
    span = max([report["seconds"], 1, *(phase["start"] + phase["seconds"] for phase in phases)])
    step = next(step for step in itertools.chain(_STEPS, itertools.count(3600, 3600)) if span / step <= _MOST_TICKS)
    ticks = [_tag("span", _time(at), style=f"left:{at / span:.3%}") for at in range(0, int(span) + 1, step)]
    spent = _totals({phase["phase"]: phase["seconds"]} for phase in phases)
    legend = [_tag("span", _tag("i", class_=name), f"{label}: {_time(spent[name])}") for name, label in _PHASES.items()]
    axis = _tag("div", _tag("span"), _tag("span", *ticks, class_="track"), _tag("span", "Took"), class_="row axis")
    rows = [_node(node, span) for node in report["nodes"]]
    return [
        _tag("h2", "Where the time went"),
        _tag("p", *legend, _tag("span", "Summed over the nodes. Click one for more.", class_="dim"), class_="legend"),
        _tag("div", axis, *rows, style=f"--step:{step / span:.3%};margin-top:.75rem"),
    ]


def _node(node: Object, span: float) -> _Markup:
    steps = [f"{_PHASES.get(item['phase'], item['phase'])}: {_time(item['seconds'])}" for item in node["phases"]]
    bars = [
        _tag(
            "i",
            class_=item["phase"],
            title=step,
            style=f"left:{item['start'] / span:.3%};width:{item['seconds'] / span:.3%}",
        )
        for item, step in zip(node["phases"], steps)
    ]
    out = sum(item["seconds"] for item in node["phases"] if item["phase"] != "waiting")
    has_failed = node["outcome"] == "failed"
    tone = "bad" if has_failed else ""
    result = _time(out) if node["outcome"] == "done" else node["outcome"].replace("_", " ")
    cells = (
        _tag("span", node["name"], class_=tone),
        _tag("span", *bars, class_="track"),
        _tag("span", result, class_=tone),
    )
    facts = {
        "Phases": steps,
        "Waited for": [f"{what}: {_time(seconds)}" for what, seconds in node["waited_for"].items()],
        "Retries": [f"{error}: {number}" for error, number in node["retries"].items()],
        "Pods moved": node["evicted"],
    }
    more = [_tag("p", _tag("b", f"{label}. "), " · ".join(items)) for label, items in facts.items() if items]
    detail = _tag("p", node["detail"] or "", class_="detail")
    return _tag(
        "details",
        _tag("summary", *cells, class_="row"),
        _tag("div", detail, *more, class_="more"),
        open="open" * has_failed,
    )


def _workloads(report: Object) -> list[_Markup]:
    rows = [
        _tag(
            "tr",
            _tag(
                "td",
                "at least " * ("still_down" in item) + _time(item["seconds_down"]),
                class_="bad" if item["seconds_down"] else "",
            ),
            _tag("td", str(item["lowest_ready"])),
            _tag("td", item["name"]),
        )
        for item in report.get("workloads", [])
    ]
    head = _tag("tr", *(_tag("td", text) for text in ("With no ready pod", "Fewest ready", "Workload")), class_="dim")
    more = [_tag("p", "The history had no room for more.", class_="dim")] if report.get("workloads_omitted") else []
    return [_tag("h2", "What each workload lived through"), _tag("table", head, *rows), *more] if rows else []


def _waits(nodes: Iterable[Object]) -> list[_Markup]:
    longest = _totals(node["waited_for"] for node in nodes).most_common(_LONGEST_WAITS)
    rows = [_tag("tr", _tag("td", _time(seconds)), _tag("td", what)) for what, seconds in longest]
    return [_tag("h2", "The longest waits"), _tag("table", *rows)] if rows else []


def _totals(parts: Iterable[Mapping[str, float]]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for part in parts:
        totals.update(part)
    return totals


def _time(seconds: float) -> str:
    if round(seconds) < 60:
        return f"{round(seconds, 1 if seconds < 10 else 0):g} s"
    minutes, rest = divmod(round(seconds), 60)
    parts = ((minutes, "min"), (rest, "s")) if minutes < 60 else ((minutes // 60, "h"), (minutes % 60, "min"))
    return " ".join(f"{number} {unit}" for number, unit in parts if number)


def _tag(name: str, *children: str, **attributes: str) -> _Markup:
    given = "".join(f' {key.rstrip("_")}="{html.escape(value)}"' for key, value in attributes.items() if value)
    content = "".join(child if isinstance(child, _Markup) else html.escape(printable(child)) for child in children)
    return _Markup(f"<{name}{given}>{content}</{name}>")
