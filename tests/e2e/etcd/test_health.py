import pytest

from ansible_collections.clusterops.upgrade.plugins.module_utils.etcd.discovery import Datastore
from ansible_collections.clusterops.upgrade.plugins.module_utils.etcd.health import examine
from ansible_collections.clusterops.upgrade.plugins.modules import etcd_health_info
from tests.e2e.etcd.support import Members, call
from tests.sandbox import wait_until


@pytest.fixture(name="alone")
def alone_fixture(tmp_path):
    with Members(tmp_path / "etcd", ["a"]) as etcd:
        yield etcd


def test_a_member_that_is_down_is_named_and_so_is_a_lost_quorum(tmp_path):
    with Members(tmp_path / "etcd", ["a", "b", "c"]) as etcd:

        def directly():
            return call(etcd_health_info, **etcd.options, timeout=2)

        def as_on_k3s():
            return examine(Datastore((etcd.urls["c"],), **etcd.files, is_local_only=True), 2)

        def once(look, **states):
            """The very look that shows these states: the next may fall into an election."""

            def matching():
                result = look()
                return {member["name"]: member["healthy"] for member in result["members"]} == states and result

            return wait_until(matching, f"the members to be {states}")

        for look in (directly, as_on_k3s):
            assert once(look, a=True, b=True, c=True)["healthy"]

        etcd.stop("a")
        for look in (directly, as_on_k3s):
            result = once(look, a=False, b=True, c=True)
            assert not result["healthy"]
            assert [line.partition(":")[0] for line in result["problems"]] == ["etcd member a is not healthy"]

        etcd.stop("b")
        result = directly()
        assert not result["healthy"]
        assert result["problems"][0].startswith("No endpoint of etcd answers for a quorum")


def test_an_alarm_is_a_problem(alone):
    wait_until(lambda: "space exceeded" in alone.etcdctl("put", "big", stdin="x" * 400_000).stderr, "a full etcd")
    wait_until(lambda: alone.etcdctl("alarm", "list").stdout, "the alarm")

    result = call(etcd_health_info, **alone.options)

    assert "etcd member a has the alarm NOSPACE" in result.pop("msg")
    assert result == {
        "healthy": False,
        "members": [{"name": "a", "healthy": True}],
        "problems": ["etcd member a has the alarm NOSPACE"],
    }


def test_a_member_that_never_started_is_a_problem(alone):
    added = alone.etcdctl("member", "add", "b", "--learner", f"--peer-urls=http://{alone.free_address()}")

    problems = call(etcd_health_info, **alone.options)["problems"]

    assert problems == [f"etcd member {added.stdout.split()[1]} is not healthy: it was added, but has never started"]
