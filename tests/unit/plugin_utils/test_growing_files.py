"""Files that one process reads while another is appending to them."""

from concurrent.futures import ThreadPoolExecutor

from ansible_collections.clusterops.upgrade.plugins.module_utils.rehearsal.stage.clock import SharedClock
from ansible_collections.clusterops.upgrade.plugins.module_utils.rollout.report.summary import Call
from ansible_collections.clusterops.upgrade.plugins.plugin_utils import logbook


def test_each_booking_is_read_once_and_whole(tmp_path):
    clock, times, read = SharedClock(tmp_path), range(10_000), []

    def book_in_halves():
        with (tmp_path / "clock-bookings").open("ab", buffering=0) as bookings:
            for at in times:
                bookings.write(f"{at} ".encode())
                bookings.write(b"1\n")

    with ThreadPoolExecutor(1) as pool:
        booking = pool.submit(book_in_halves)
        while not booking.done():
            read += clock.new_bookings()

    assert read + clock.new_bookings() == [(at, True) for at in times]


def test_a_call_that_is_half_written_is_left_for_later(tmp_path, monkeypatch):
    monkeypatch.setattr(logbook, "RUN_FOLDER", tmp_path)
    book, call = logbook.Logbook("kernel"), Call("worker-1", "done", "", 0, timeline=[], evicted=[])
    book.add(call, "worker-1", "play")
    with (tmp_path / "rollout-kernel/calls").open("a") as calls:
        calls.write('{"node": "work')

    assert book.calls == [call]
