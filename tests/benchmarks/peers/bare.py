"""The least that each job can cost: only the requests that it needs, from the standard library alone.

    bare.py cordon SELECTOR | drain NODE | roll WIDTH NODE...

It keeps the PodDisruptionBudgets, and a node keeps its place in the window until its workloads are back. It records
nothing, shares the window with nobody, and survives no fault.
"""

from __future__ import annotations

import base64
import http.client
import json
import os
import ssl
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode, urlsplit

CONNECTIONS = 16
# The sandbox writes its kubeconfig as JSON.
CONFIG = json.loads(Path(os.environ["KUBECONFIG"]).read_text())
CLUSTER, USER = CONFIG["clusters"][0]["cluster"], CONFIG["users"][0]["user"]
TLS = ssl.create_default_context(cadata=base64.b64decode(CLUSTER["certificate-authority-data"]).decode())
own = threading.local()
changed = threading.Condition()


def send(method: str, path: str, body: object = None) -> http.client.HTTPResponse:
    if not hasattr(own, "connection"):
        own.connection = http.client.HTTPSConnection(urlsplit(CLUSTER["server"]).netloc, context=TLS, timeout=600)
    content = "application/merge-patch+json" if method == "PATCH" else "application/json"
    headers = {"Authorization": f"Bearer {USER['token']}", "Content-Type": content}
    own.connection.request(method, path, body and json.dumps(body), headers)
    return own.connection.getresponse()


def follow(path: str) -> dict[str, dict]:
    """The objects by name, kept current by a watch."""
    listed = json.load(send("GET", path))
    objects = {item["metadata"]["name"]: item for item in listed["items"]}

    def watch() -> None:
        for line in send("GET", f"{path}?watch=true&resourceVersion={listed['metadata']['resourceVersion']}"):
            event = json.loads(line)
            with changed:
                objects[name := event["object"]["metadata"]["name"]] = event["object"]
                if event["type"] == "DELETED":
                    del objects[name]
                changed.notify_all()

    threading.Thread(target=watch, daemon=True).start()
    return objects


def set_cordon(node: str, is_set: bool = True) -> None:
    send("PATCH", f"/api/v1/nodes/{node}", {"spec": {"unschedulable": is_set}}).read()


def app_of(pod: dict) -> str:
    """The scenes give a Deployment and its budget this name."""
    return pod["metadata"]["labels"]["app"]


def is_ready(pod: dict) -> bool:
    conditions = {item["type"]: item["status"] for item in pod["status"].get("conditions", [])}
    return conditions.get("Ready") == "True" and "deletionTimestamp" not in pod["metadata"]


class Drainer:
    def __init__(self) -> None:
        self.pods = follow("/api/v1/namespaces/default/pods")
        self.budgets = follow("/apis/policy/v1/namespaces/default/poddisruptionbudgets")
        # Evictions by budget and version, since its status shows them only a moment later.
        self.spent: Counter[tuple[str, str]] = Counter()

    def drain(self, node: str) -> dict[str, str]:
        """Returns the applications of the pods that it has evicted."""
        set_cordon(node)
        evicted: dict[str, str] = {}
        while True:
            with changed:
                while (left := self._pods_on(node)) and not (pod := self._take_one(left, evicted)):
                    changed.wait()
            if not left:
                return evicted
            name = pod["metadata"]["name"]
            answer = send("POST", f"/api/v1/namespaces/default/pods/{name}/eviction", {"metadata": {"name": name}})
            answer.read()
            if answer.status != 429:
                evicted[name] = app_of(pod)

    def roll(self, node: str) -> None:
        with changed:
            before = self._ready()
        apps = set(self.drain(node).values())
        set_cordon(node, False)
        with changed:
            while apps := apps & (before - self._ready()).keys():
                changed.wait()

    def _ready(self) -> Counter[str]:
        return Counter(app_of(pod) for pod in self.pods.values() if is_ready(pod))

    def _pods_on(self, node: str) -> list[dict]:
        return [pod for pod in self.pods.values() if pod["spec"].get("nodeName") == node]

    def _take_one(self, pods: list[dict], evicted: dict[str, str]) -> dict | None:
        for pod in (pod for pod in pods if pod["metadata"]["name"] not in evicted):
            if not (budget := self.budgets.get(app_of(pod))):
                return pod
            key = app_of(pod), budget["metadata"]["resourceVersion"]
            if self.spent[key] < budget["status"]["disruptionsAllowed"]:
                self.spent[key] += 1
                return pod
        return None


def main(job: str, first: str, *rest: str) -> None:
    if job == "drain":
        Drainer().drain(first)
        return
    if job == "cordon":
        listed = json.load(send("GET", f"/api/v1/nodes?{urlencode({'labelSelector': first})}"))["items"]
        work, nodes, width = set_cordon, [node["metadata"]["name"] for node in listed], CONNECTIONS
    else:
        work, nodes, width = Drainer().roll, list(rest), int(first)
    with ThreadPoolExecutor(width) as pool:
        list(pool.map(work, nodes))


if __name__ == "__main__":
    main(*sys.argv[1:])
