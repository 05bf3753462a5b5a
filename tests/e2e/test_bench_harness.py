"""The benchmarks' instruments, on programs whose cost is known."""

from __future__ import annotations

import contextlib

import pytest

from tests.benchmarks.harness import Bench, report
from tests.benchmarks.harness.memory import MemoryGauge


@pytest.fixture(name="bench")
def bench_fixture(cluster):
    with contextlib.closing(Bench(cluster, size=1)) as bench:
        yield bench


def test_requests_and_bytes_are_those_of_the_measured_program(bench):
    path = "/api/v1/namespaces/default/configmaps"
    bench.cluster.api.create(path, {"metadata": {"name": "large"}, "data": {"text": "x" * 100_000}})
    bench.cluster.kubectl("get", "nodes")

    measured = bench.command("read", "kubectl", "get", "--raw", f"{path}/large", count_bytes=True)

    assert measured.requests == 1
    assert 100_000 < measured.bytes_received < 110_000


def test_a_round_trip_delays_tcp_tls_and_the_request(bench):
    bench.round_trip = 0.4

    assert bench.command("read", "kubectl", "get", "--raw", "/version").seconds > 3 * 0.4


def test_memory_adds_up_over_child_processes(bench, monkeypatch, tmp_path):
    class Telling(MemoryGauge):
        def __setattr__(self, name, value):
            super().__setattr__(name, value)
            if name == "peak" and value > 200e6:
                (tmp_path / "seen").touch()

    monkeypatch.setattr("tests.benchmarks.harness.bench.MemoryGauge", Telling)
    script = f'import os, time\nheld = b"x" * 10**8\nwhile not os.path.exists("{tmp_path}/seen"): time.sleep(0.05)'
    holder = f"timeout --foreground 60 python -c '{script}'"

    assert 200 < bench.command("hold", "sh", "-c", f"{holder} & {holder}; wait").megabytes < 260


def test_a_program_that_fails_is_not_timed(bench):
    with pytest.raises(AssertionError, match="expected broken to succeed"):
        bench.command("broken", "false")
    assert not bench.measurements


def test_the_report_marks_a_missed_target(bench):
    bench.figure("Speed", 2.9, at_least=3)
    bench.figure("Growth", 1.5, at_most=1.5)

    page = report.page("scene", "What it does.", bench)

    assert "at least 3: MISSED" in page
    assert "at most 1.5: met" in page
