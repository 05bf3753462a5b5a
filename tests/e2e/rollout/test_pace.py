"""A rollout changes two of Ansible's settings for its own plays, and only if the user has left them alone."""

from pathlib import Path

import pytest

from tests.e2e.rollout.support import EVERY
from tests.sandbox import ROOT

# As each task ends, the playbook's process says how many workers its play has, and how long it sleeps between looks.
PROBE = """
import gc
from ansible import constants
from ansible.executor.task_queue_manager import TaskQueueManager
from ansible.plugins.callback import CallbackBase

class CallbackModule(CallbackBase):
    CALLBACK_VERSION, CALLBACK_TYPE, CALLBACK_NAME = 2.0, "aggregate", "probe"

    def __init__(self):
        super().__init__()
        [self.manager] = (item for item in gc.get_objects() if type(item) is TaskQueueManager)

    def v2_runner_on_ok(self, result):
        print(f"{result._task.name}: {len(self.manager._workers)}, {constants.DEFAULT_INTERNAL_POLL_INTERVAL:.2g}")
"""


@pytest.mark.parametrize(
    ("settings", "during", "afterwards"),
    [("", "7, 0.023", "5, 0.001"), ("forks = 6\ninternal_poll_interval = 0.01", "6, 0.01", "6, 0.01")],
)
def test_the_forks_and_the_pause_are_the_users_own_afterwards(cluster, operator, settings, during, afterwards):
    cluster.scene.nodes(8)
    Path(operator.env["ANSIBLE_CONFIG"]).write_text(f"[defaults]\n{settings}\n")
    later = {"hosts": "all", "gather_facts": False, "tasks": [{"name": "later", "debug": {}}]}
    plays = [{"import_playbook": str(ROOT / "playbooks/drain_batch.yml")}, later]
    probe = {"ANSIBLE_CALLBACK_PLUGINS": operator.write("callbacks/probe.py", PROBE).parent}

    lines = operator.run(plays, {**EVERY, "drain_batch_max_unavailable": 7}, env=probe).output.splitlines()

    assert f"Take the node as far as its first task file: {during}" in lines
    assert {line for line in lines if line.startswith("later: ")} == {f"later: {afterwards}"}
