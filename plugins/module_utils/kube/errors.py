"""What can go wrong with a request. Answers become types here, and nowhere else."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from ..core.failure import Failure
from ..core.objects import Object, dig


@dataclass(frozen=True)
class Status:
    """The Status with which the server answers an error."""

    code: int = 0
    reason: str = ""
    message: str = ""
    causes: list[Object] = field(default_factory=list)
    retry_after: float = 0

    @classmethod
    def parse(cls, code: int, content: bytes, retry_after: str = "") -> Status:
        wait = float(retry_after) if retry_after.isdigit() else 0
        try:
            body = json.loads(content)
            return cls(code, body.get("reason", ""), body["message"], dig(body, "details", "causes") or [], wait)
        except (ValueError, KeyError, AttributeError):
            # Not from the API server's handlers: its throttling, a load balancer or a proxy.
            return cls(code, message=" ".join(content.decode(errors="replace").split())[:200], retry_after=wait)

    def has_cause(self, reason: str) -> bool:
        return any(cause.get("reason") == reason for cause in self.causes)


class ApiError(Failure):
    advice = ""

    def __init__(self, message: str, status: Status | None = None) -> None:
        super().__init__(f"{message.rstrip('.')}. {self.advice}".rstrip())
        self.status = status or Status()


class NotFound(ApiError):
    """No such object, or no such kind."""


class Expired(ApiError):
    """The version to watch or to page from is too old."""


class Invalid(ApiError):
    """The server's validation, or an admission policy, refuses the content."""


class Conflict(ApiError):
    """The object is no longer as it was read: read it again, and decide again."""


class AlreadyExists(Conflict):
    """Another writer created it first."""


class FieldConflict(ApiError):
    """Another field manager owns a field that we apply. Trying again never helps."""


class Unauthorized(ApiError):
    advice = "The credentials are wrong or have expired: log in again, or check api_key."


class Forbidden(ApiError):
    """A missing permission, which the server names by verb and resource, or an admission plugin's veto."""


class BudgetSpent(ApiError):
    """A PodDisruptionBudget has no room for this eviction now."""


class Transient(ApiError):
    """The same request may well succeed later."""


class Throttled(Transient):
    advice = "The server is overloaded: try again later, or raise api_timeout."


class Unreachable(Transient):
    advice = "Check the server's address and that it is up, or raise api_timeout."


class Uncertain(Transient):
    """No answer came, or a 5xx: a write may have taken effect all the same."""

    advice = "Check the API server's health, or raise api_timeout."


_BY_STATUS = {
    # What the server answers for a webhook that refuses without a code of its own.
    400: Invalid,
    401: Unauthorized,
    403: Forbidden,
    404: NotFound,
    409: Conflict,
    410: Expired,
    422: Invalid,
}


def error_for(request: str, status: Status, is_json_patch: bool = False) -> ApiError:
    kind: type[ApiError] = _BY_STATUS.get(status.code, ApiError)
    if status.has_cause("FieldManagerConflict"):
        kind = FieldConflict
    elif status.reason == "AlreadyExists":
        kind = AlreadyExists
    elif status.code == 422 and is_json_patch and not status.causes:
        # All that the server says of a failed `test`.
        return Conflict(f"{request} found the object changed by another writer", status)
    elif status.code == 429:
        kind = BudgetSpent if status.has_cause("DisruptionBudget") else Throttled
    elif status.code >= 500 or status.code == 408:
        kind = Uncertain
    return kind(f"{request} was answered with {status.code}: {status.message}", status)
