"""What a person reads: in a log, on a terminal, and after a failure."""

import re
import shlex
import sys
from pathlib import Path

from tests.e2e.rollout.support import EVERY, WITH_TASKS, WORK, Stall, unreachable
from tests.sandbox import ROOT
from tests.tools.terminal import screens, text_of

PROGRESS = {"ANSIBLE_STDOUT_CALLBACK": "clusterops.upgrade.progress"}
ESCAPE = "\x1b[2J"


def test_twelve_nodes_fit_a_page(cluster, operator):
    names = cluster.scene.nodes(12)
    cluster.scene.deployment("web", 6, budget={"maxUnavailable": 2})
    operator.write("tasks.yml", [{"name": "work", "command": "true", "delegate_to": "localhost"}])

    outcome = operator.run("drain_batch.yml", {**WITH_TASKS, "drain_batch_max_unavailable": 3}, env=PROGRESS)

    # Ansible's own warnings come first, and ansible-core 2.16 wraps them.
    lines = re.sub(r"\A\[[A-Z ]*WARNING.*?^(?=\d\d:)", "", outcome.output, flags=re.DOTALL | re.MULTILINE).splitlines()
    assert len(outcome.output.splitlines()) <= 80 and all(re.match(r"\d\d:\d\d:\d\d \S", line) for line in lines), (
        outcome
    )
    for name in names:
        assert re.findall(rf" {name}: (\w+ing$|done)", outcome.output, re.MULTILINE) == [
            *("draining", "maintaining", "restoring", "done")
        ]
    # Any other callback prints three lines for each task.
    assert sum(task.host == "worker-1" and task.status == "skipped" for task in outcome.tasks) <= 1


def test_the_last_lines_and_the_status_say_what_to_type(cluster, operator, tmp_path):
    cluster.scene.nodes(3)
    script = "seq 30; test -e mended || { printf 'first\\n/var is full\\033[2J<b>&\\n' >&2; exit 3; }"
    check = {"name": "Check the disk", "shell": {"cmd": script, "chdir": tmp_path}, "delegate_to": "localhost"}
    operator.write("tasks.yml", [{**check, "when": "node_name == 'worker-2'"}])
    secrets = ("-e", "password=hunter2 drain_batch_name=disks")

    output = operator.run("drain_batch.yml", WITH_TASKS, *secrets, env=PROGRESS, fails=True).output
    status = operator.run("status.yml", None, "-e", "drain_batch_report_html=page.html", env=PROGRESS).output

    last, why = output.splitlines()[-10:], "worker-2: The task 'Check the disk' failed. "
    assert all(part in output for part in ("tasks.yml:1", "rc: 3", "   30\n", "   first\n")), output
    assert output.count(why) == 1 and "hunter2" not in output + status + cluster.kubectl(
        "get", "cm", "-A", "-o", "yaml"
    )
    for text in ("\n".join(last), status):
        assert re.search(rf"{why}.*: /var is full\\x1b\[2J", text) and "password=<hidden>" in text, text
    page = (tmp_path / "page.html").read_text()
    assert "\x1b" not in output + status + page and r"full\x1b[2J&lt;b&gt;" in page
    assert "Rollout disks is failed" in status

    (tmp_path / "mended").touch()
    program, playbook, *arguments = shlex.split(last[-1].replace("<hidden>", "hunter2"))
    assert program == "ansible-playbook"
    assert "3 done, 0 skipped" in operator.run(Path(playbook).name, None, *arguments).output


def test_a_terminal_shows_the_nodes_in_flight_and_is_left_clean(cluster, operator):
    cluster.scene.nodes(2)
    stall = Stall(cluster, operator, "worker-2")
    operator.write("tasks.yml", [{**stall.task, "name": f"Flash {ESCAPE}the firmware"}, WORK])
    command = [str(Path(sys.executable).with_name("ansible-playbook")), "playbooks/drain_batch.yml", "-f", "1"]
    command += [
        "-e",
        f"drain_batch_selector={EVERY['drain_batch_selector']} drain_batch_tasks={operator.directory}/tasks.yml",
    ]
    picture = r"worker-2  maintaining +\d+ s  Flash \\x1b\[2Jthe firmware\n  █{15}░{15}  1 of 2 nodes done"

    was_seen = False
    for screen in screens(command, {**operator.env, "ANSIBLE_CONFIG": str(ROOT / "ansible.cfg")}, ROOT):
        if re.search(picture, text := text_of(screen)):
            was_seen = True
            stall.release()

    assert was_seen and "░" not in text and "maintaining" not in text, text
    assert "worker-1: done" in text and text.splitlines()[-1].startswith("2 done, 0 skipped"), text


def test_a_play_of_ones_own(cluster, operator):
    cluster.scene.nodes(2)
    unreachable(operator, ["worker-1", "worker-2", "gone"])
    here = {"delegate_to": "localhost"}
    operator.write("tasks.yml", [{"name": "break", "fail": {"msg": "disk on fire"}, "when": "node_name == 'worker-2'"}])
    tasks = [
        {"ping": None, "when": "inventory_hostname == 'gone'"},
        {"debug": {"msg": f"hello {ESCAPE}"}},
        {"debug": {"var": "group_names"}},
        {"debug": {"msg": "item {{ item }}"}, "loop": [1]},
        {"debug": {"msg": "hunter2"}, "no_log": True},
        {"name": "private", "fail": {"msg": "hunter2"}, "no_log": True, "ignore_errors": True},
        {"name": "touch", "command": "true", **here},
        {"clusterops.upgrade.rollout_info": {"name": "nobody"}, **here},
        {
            "block": [{"fail": {"msg": "bad"}, "loop": [{"key": "hunter2"}], "loop_control": {"label": "first"}}],
            "rescue": [{"fail": {"msg": "hunter2"}, "loop": ["hunter2"], "no_log": True, "ignore_errors": True}],
        },
        {
            "import_role": {"name": "clusterops.upgrade.node_maintenance"},
            "vars": {"node_maintenance_tasks": "tasks.yml"},
        },
    ]
    plays = [{"name": "Mine", "hosts": "all", "gather_facts": False, "tasks": tasks}]
    arguments = (plays, {"node_maintenance_max_unavailable": 2}, "-i", "inventory.yml")

    output = operator.run(*arguments, env=PROGRESS, fails=True).output

    expected = (
        *("Play: Mine", r"worker-1: hello \x1b[2J", 'worker-1: group_names: ["ungrouped"]', "worker-1: item 1"),
        *("The task 'private' failed. That is ignored.", "worker-1: changed: touch", "No rollout is named 'nobody'"),
        *("item: first", "worker-1: draining", "worker-1: done.", "1 failed, 1 unreachable"),
    )
    assert [part for part in expected if part not in output] == [], output
    assert "hunter2" not in output and "\x1b" not in output and "TASK [" not in output, output
    last = "\n".join(output.splitlines()[-10:])
    assert "gone is unreachable" in last and "No route to host" in last
    assert "worker-2 failed: The task 'break' failed. disk on fire" in last

    verbose = operator.run(*arguments, "-v", "--limit", "gone", env=PROGRESS, fails=True).output
    assert "TASK [ping]" in verbose and "gone is unreachable" in verbose.partition("PLAY RECAP")[2]
