import time

import pytest

from ansible_collections.clusterops.upgrade.plugins.module_utils.drain.ready_times import ReadyTimes


def ready_since(clock):
    ready = {"type": "Ready", "status": "True", "lastTransitionTime": clock and f"2026-01-01T{clock}:00Z"}
    return {"metadata": {"uid": "a"}, "status": {"conditions": [ready]}}


@pytest.mark.parametrize(("then", "seconds"), [("12:00", 600), ("11:50", 600), (None, 600), ("12:05", 0)])
def test_only_a_later_readiness_starts_the_count_again(monkeypatch, then, seconds):
    times = ReadyTimes()
    monkeypatch.setattr(time, "monotonic", lambda: 1000)
    assert times.seconds(ready_since("12:00")) == 0

    monkeypatch.setattr(time, "monotonic", lambda: 1600)

    assert times.seconds(ready_since(then)) == seconds
