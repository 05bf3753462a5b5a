"""Label selectors, as kubectl writes them and as objects hold them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cache

from .failure import Failure
from .objects import Object

# A label's value, or its key without the domain.
NAME = r"[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?"
_KEY = rf"(?:[a-z0-9](?:[-a-z0-9.]{{0,251}}[a-z0-9])?/)?{NAME}"
_VALUE = rf"(?:{NAME})?"
_PRESENCE = re.compile(rf"(!?)\s*({_KEY})")
_COMPARISON = re.compile(rf"({_KEY})\s*(==|=|!=|>(?=\s*\d+$)|<(?=\s*\d+$))\s*({_VALUE})")
_SET = re.compile(rf"({_KEY})\s+(in|notin)\s*\(([^()]*)\)")
_OPERATORS = {"=": "In", "==": "In", "in": "In", "!=": "NotIn", "notin": "NotIn", ">": "Gt", "<": "Lt"}


@dataclass(frozen=True)
class Requirement:
    key: str
    operator: str
    values: tuple[str, ...] = ()

    @classmethod
    def from_expression(cls, expression: Object) -> Requirement:
        return cls(expression["key"], expression["operator"], tuple(expression.get("values") or ()))

    def matches(self, labels: Mapping[str, str]) -> bool:
        value = labels.get(self.key)
        if self.operator in ("In", "NotIn"):
            return (value in self.values) == (self.operator == "In")
        if self.operator in ("Exists", "DoesNotExist"):
            return (value is not None) == (self.operator == "Exists")
        numbers = (value or "", self.values[0])
        if not all(re.fullmatch(r"[-+]?[0-9]+", number) for number in numbers):
            return False
        have, bound = map(int, numbers)
        return have > bound if self.operator == "Gt" else have < bound


@cache
def parse(selector: str) -> tuple[Requirement, ...]:
    """The requirements of a selector such as `zone in (a, b),!spot`. An empty one has none, and matches all."""
    if not selector.strip():
        return ()
    # A comma inside brackets separates values, not requirements.
    return tuple(_requirement(part.strip(), selector) for part in re.split(r",(?![^()]*\))", selector))


def matches(selector: str, labels: Mapping[str, str]) -> bool:
    return all_match(parse(selector), labels)


def requirements_of(selector: Object) -> list[Requirement]:
    """The requirements of a LabelSelector, with its `matchLabels` and `matchExpressions`."""
    equal = [Requirement(key, "In", (value,)) for key, value in (selector.get("matchLabels") or {}).items()]
    return equal + [Requirement.from_expression(item) for item in selector.get("matchExpressions") or []]


def selects(selector: Object | None, labels: Mapping[str, str]) -> bool:
    """Whether a LabelSelector matches. An empty one matches all, an absent one nothing."""
    # A drain asks this of every pod and PDB at each change, and nearly all differ in a plain label.
    if selector is None or not (selector.get("matchLabels") or {}).items() <= labels.items():
        return False
    return all_match(requirements_of(selector), labels)


def all_match(requirements: Iterable[Requirement], labels: Mapping[str, str]) -> bool:
    return all(requirement.matches(labels) for requirement in requirements)


def to_text(selector: Object) -> str:
    """A LabelSelector as a list request takes it."""
    forms = {"In": "{0} in ({1})", "NotIn": "{0} notin ({1})", "Exists": "{0}", "DoesNotExist": "!{0}"}
    return ",".join(forms[item.operator].format(item.key, ",".join(item.values)) for item in requirements_of(selector))


def widened(selectors: Iterable[str], without: str = "") -> dict[str, str]:
    """For each selector, one that matches at least as much. Those that ask for the same keys get the same one."""
    asked = {
        text: {item.key: item.values for item in parse(text) if item.operator == "In" and item.key != without}
        for text in selectors
    }

    def covering(keys: Set[str]) -> str:
        alike = [values for values in asked.values() if values.keys() == keys]
        merged = {key: sorted({value for values in alike for value in values[key]}) for key in sorted(keys)}
        return ",".join(f"{key} in ({','.join(values)})" for key, values in merged.items())

    return {text: covering(values.keys()) for text, values in asked.items()}


def _requirement(part: str, selector: str) -> Requirement:
    if found := _PRESENCE.fullmatch(part):
        return Requirement(found[2], "DoesNotExist" if found[1] else "Exists")
    if found := _COMPARISON.fullmatch(part) or _SET.fullmatch(part):
        values = tuple(value.strip() for value in found[3].split(","))
        if all(re.fullmatch(_VALUE, value) for value in values):
            return Requirement(found[1], _OPERATORS[found[2]], values)
    raise Failure(
        f"The selector {selector!r} is malformed at {part!r}. Write it as for kubectl -l, with commas between the "
        "parts: 'pool=a', 'pool!=a', 'zone in (a,b)', 'gpu' or '!gpu'."
    )
