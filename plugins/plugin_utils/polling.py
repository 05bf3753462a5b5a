"""Have Ansible look less often whether a rollout's hosts are done, unless the user has said how often.

Each look goes through all the hosts of the play. At Ansible's own pace, one a millisecond, that takes up to a core
while they only wait.
"""

from __future__ import annotations

from ansible import constants
from ansible.playbook.play import Play
from ansible.plugins.strategy import StrategyBase

_USUAL, _ORIGIN = constants.config.get_config_value_and_origin("DEFAULT_INTERNAL_POLL_INTERVAL")
# In seconds. Between two tasks of a host lie one and a half pauses, on average.
_SHORTEST, _FOR_EACH_HOST, _LONGEST = 0.02, 0.0003, 0.1


def slow_down(strategy: StrategyBase, play: Play) -> None:
    if _ORIGIN == "default":
        pause = min(_SHORTEST + _FOR_EACH_HOST * len(strategy._hosts_cache_all), _LONGEST)
        constants.DEFAULT_INTERNAL_POLL_INTERVAL = pause if "__drain_batch_members" in play.vars else _USUAL
