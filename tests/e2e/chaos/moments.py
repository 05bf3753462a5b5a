"""Tell from a request how far its node has come."""

import json

from tests.e2e.chaos.outsider import RECORD

# What the user's task writes on its node.
MAINTAINED = "chaos.example.com/maintained"

MOMENTS = (
    "enrol",
    "claim",
    "cordon",
    "baseline",
    "eviction",
    "maintaining",
    "tasks",
    "restoring",
    "uncordon",
    "done",
    "release",
)
# Only where a pod needs it.
SURGE = "surge"


def moment_of(exchange):
    """One of `MOMENTS`, or something else for any other request."""
    path = exchange.path.partition("?")[0]
    if exchange.method == "GET":
        return None
    if path.endswith("/eviction"):
        return "eviction"
    if exchange.method == "PATCH" and "/pods/" in path:
        return SURGE
    if "/leases" in path and b"claims" in exchange.body:
        return "claim"
    if "/configmaps/rollout-" in path and b"done" in exchange.body:
        return "done"
    if "/nodes/" in path:
        return "tasks" if MAINTAINED.encode() in exchange.body else _of_patch(exchange.json())
    return None


def node_of(exchange):
    """The node that it writes to, if any."""
    return exchange.path.partition("?")[0].partition("/nodes/")[2]


def _of_patch(patch):
    changes = {step["path"].rpartition("/")[2].replace("~1", "/"): step for step in patch if step["op"] != "test"}
    if RECORD in changes and changes[RECORD]["op"] == "remove":
        return "release"
    if RECORD not in changes or ("unschedulable" in changes and not changes["unschedulable"].get("value")):
        return "uncordon"
    record = json.loads(changes[RECORD]["value"])
    if record["phase"] == "draining":
        return "baseline" if "baseline" in record else "cordon"
    return "enrol" if record["phase"] == "admitting" else record["phase"]
