import pytest

from ansible_collections.clusterops.upgrade.plugins.module_utils.drain.rules.availability import observed, summed_up
from ansible_collections.clusterops.upgrade.plugins.module_utils.state.figures import figures_by_node, figures_data
from ansible_collections.clusterops.upgrade.plugins.module_utils.state.journal import Journal


def seen(*counts):
    lived = {}
    for at, ready in counts:
        lived = observed(lived, ready, at)
    return lived


@pytest.mark.parametrize(
    ("nodes", "lowest", "seconds"),
    [
        ([seen((1, 3), (2, 2), (3, 3))], 2, 0),
        ([seen((1, 1), (2, 0), (2.1, 1))], 0, 1),
        ([seen((1, 1), (10, 0), (12, 0), (15, 1), (20, 0), (22, 1))], 0, 7),
        # Two nodes saw the same outage, or each one of its own.
        ([seen((10, 0), (15, 1)), seen((11, 0), (15, 1))], 0, 5),
        ([seen((10, 0), (15, 1)), seen((20, 0), (25, 1))], 0, 10),
        # The first looked again only after the second had moved the successor, which had been Ready since 15.
        ([seen((10, 0), (105, 1)), {"lowest": 0, "down": [100], "up": [15, 105]}], 0, 10),
    ],
)
def test_what_the_nodes_saw_adds_up(nodes, lowest, seconds):
    [row] = summed_up({"web": lived} for lived in nodes)

    assert row == {"name": "web", "lowest_ready": lowest, "seconds_down": seconds}
    assert not isinstance(row["seconds_down"], bool)


def test_a_thousand_full_nodes_leave_the_journal_room_and_keep_their_outages():
    data = {}
    for number in range(1000):
        workloads = {f"Deployment/namespace-{number}/application-{each}": {"lowest": 2} for each in range(50)}
        workloads[f"StatefulSet/namespace-{number}/db"] = seen((1798581234.5, 0), (1798581244.5, 1))
        data.update(figures_data(Journal({"data": data}), {"metadata": {"uid": f"{number:036}"}}, workloads))

    stored = figures_by_node(Journal({"data": data})).values()
    assert sum(len(key) + len(text) for key, text in data.items()) < 300_000
    assert figures_data(Journal({"data": {**data, "workloads.x": "x" * 100_000}}), {"metadata": {"uid": "y"}}, {}) == {}
    assert {len(item["workloads"]) + item["omitted"] for item in stored} == {51}
    assert sum(row["seconds_down"] for row in summed_up(item["workloads"] for item in stored)) == 10_000


def test_the_journal_takes_only_what_changes_the_sum():
    def written(uid, workloads):
        added = figures_data(Journal({"data": data}), {"metadata": {"uid": uid}}, workloads)
        data.update(added)
        return [name for item in figures_by_node(Journal({"data": added})).values() for name in item["workloads"]]

    data = {}
    assert written("a", {"web": {"lowest": 3}, "db": {"lowest": 0, "down": [10]}}) == ["db", "web"]
    assert written("b", {"web": {"lowest": 3}}) == []
    assert written("c", {"web": {"lowest": 4}, "db": {"lowest": 1, "up": [20]}}) == ["db"]
    assert written("d", {"web": {"lowest": 2}}) == ["web"]
    assert written("a", {"web": {"lowest": 3}, "queue": {"lowest": 1}}) == ["queue", "web"]


def test_an_outage_that_was_not_seen_to_end_is_marked():
    [row] = summed_up([{"web": {"lowest": 0, "down": [10], "up": [12], "cut": True}}, {"web": {"lowest": 1}}])

    assert (row["seconds_down"], row["still_down"]) == (2, True)
