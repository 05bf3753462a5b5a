"""What the first release stored is carried on by this one."""

import subprocess

from tests.e2e.nodes.support import phases, record
from tests.e2e.rollout.support import WITH_TASKS, WORK, Stall, worked
from tests.sandbox import ROOT

FORMAT_1 = "67e1a003c37069128123152b4bc14cd9d2c280ea"


def test_a_rollout_that_was_killed_on_the_released_commit(cluster, operator):
    cluster.scene.nodes(3)
    cluster.scene.deployment("web", 3, budget={"maxUnavailable": 1})
    released = operator.directory / "first-release"
    released.mkdir()
    archive = subprocess.run(["git", "archive", FORMAT_1], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "--extract"], cwd=released, input=archive, check=True)
    stall = Stall(cluster, operator, "worker-2")
    operator.write("tasks.yml", [stall.task, WORK])
    run = operator.start(
        released / "playbooks/drain_batch.yml", {**WITH_TASKS, "drain_batch_canary": "worker-1"}, "-f", "1"
    )
    stall.wait()
    run.kill()
    stall.release()
    cluster.wait_until(lambda: not run.descendants(), "its workers and its heartbeat to end")
    assert "command" not in record(cluster, "worker-2"), "it was not the released code that ran"
    before = worked(run.wait())

    again = operator.run("drain_batch.yml", WITH_TASKS)

    assert "Carrying on with the rollout" in again.output
    assert (before, worked(again)) == (["worker-1"], ["worker-2", "worker-3"])
    assert (cluster.scene.cordoned(), phases(cluster)) == ([], {})
