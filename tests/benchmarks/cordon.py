"""Cordon 1,000 nodes by selector.

kubectl limits itself to 5 requests a second, so it runs once, and the bare client shows better what the server allows.
Started by Ansible's `raw`, which ships no module, it shows the least that a playbook can take.
"""

from __future__ import annotations

import shlex
from collections.abc import Callable

from .harness import PEERS, Bench, Measurement

SELECTOR = "pool=workers"


def run(bench: Bench) -> None:
    count = bench.scaled(1000)

    def contend(measure: Callable[..., Measurement], name: str, *arguments: object) -> Measurement:
        bench.cluster.reset()
        bench.cluster.scene.nodes(count, labels={"pool": "workers"})
        measurement = measure(name, *arguments)
        bench.require(len(bench.cluster.scene.cordoned()) == count, f"{name} to cordon every node")
        return measurement

    task = {"clusterops.upgrade.node_schedulable": {"selector": SELECTOR, "schedulable": False}}
    client = ["python", str(PEERS / "bare.py"), "cordon", SELECTOR]
    ours, bare, in_a_play = bench.medians(
        lambda: contend(bench.playbook, "node_schedulable", [task]),
        lambda: contend(bench.command, "the bare client", *client),
        lambda: contend(bench.playbook, "the bare client in a playbook", [{"raw": shlex.join(client)}]),
    )
    kubectl = contend(bench.command, "kubectl cordon", "kubectl", "cordon", "--selector", SELECTOR)

    bench.faster(ours, kubectl, at_least=20)
    bench.slower(ours, bare, at_most=1.5)
    bench.slower(ours, in_a_play)
