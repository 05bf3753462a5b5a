import pytest

from ansible_collections.clusterops.upgrade.plugins.module_utils.admission.rules.go_ahead import (
    TurnedAway,
    require_go_ahead,
    stops_rollout,
)
from ansible_collections.clusterops.upgrade.plugins.module_utils.admission.rules.options import AdmissionOptions
from ansible_collections.clusterops.upgrade.plugins.module_utils.admission.rules.settings import (
    Membership,
    Run,
    Settings,
)
from ansible_collections.clusterops.upgrade.plugins.module_utils.core.failure import Failure
from ansible_collections.clusterops.upgrade.plugins.module_utils.state.journal import Journal

NODE = {"metadata": {"name": "a", "uid": "1"}}
FAILED = '{"name":"b","outcome":"failed","run":"now","vital":false}'
VITAL = FAILED.replace("false", "true")
DONE = '{"outcome":"done"}'


def settings(max_failures=0, key="test", **membership):
    return Settings(AdmissionOptions(max_failures=max_failures), Run("now"), Membership(key, **membership))


@pytest.mark.parametrize(
    ("data", "given", "expected"),
    [
        ({"control": "running"}, {}, ""),
        ({}, {"key": ""}, ""),
        ({}, {}, "the rollout's journal was deleted"),
        ({"node.1": DONE}, {}, "it is done already"),
        ({"node.2": FAILED}, {}, "1 node failed (b)"),
        ({"node.2": FAILED}, {"max_failures": 1}, ""),
        ({"node.2": VITAL}, {"max_failures": 1}, "1 node failed (b)"),
        ({"node.2": VITAL}, {"earlier_runs": ["now"]}, ""),
        ({"control": " Stopped"}, {}, "the rollout was stopped"),
        ({"control": "running"}, {"deadline": 0}, "the deadline has passed"),
        ({"node.2": FAILED}, {"key": ""}, "a was not started, because 1 node failed (b) in this run"),
        ({"node.1": FAILED.replace('"b"', '"a"')}, {"key": ""}, ""),
    ],
)
def test_whether_a_node_may_start(data, given, expected):
    try:
        require_go_ahead(NODE, settings(**given), Journal({"data": data}))
    except (TurnedAway, Failure) as refusal:
        assert str(refusal).partition(". ")[0] == expected
    else:
        assert not expected


@pytest.mark.parametrize(
    ("membership", "expected"),
    [
        ({}, False),
        ({"canary_count": 1}, False),
        ({"canary_count": 2}, True),
        ({"canary_count": 1, "control_plane": ["2"]}, True),
        ({"canary_count": 1, "canaries": ["a"]}, True),
    ],
)
def test_a_failure_stops_the_rollout_until_the_canaries_have_passed(membership, expected):
    journal = Journal({"data": {"node.2": DONE, "node.3": '{"outcome":"skipped"}'}})

    assert stops_rollout(NODE, settings(**membership), journal) == expected
