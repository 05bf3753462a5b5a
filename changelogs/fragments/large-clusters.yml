---
minor_changes:
  - >-
    drain_batch, node_maintenance - in a large cluster, an admission reads only the nodes that have changed since the
    run last looked.
  - >-
    drain_batch, node_maintenance - a host that waits for a slot only watches, and no longer reads everything again
    every few seconds.
  - >-
    drain_batch - without task files, Ansible's default of five forks no longer holds back a wider ``max_unavailable``,
    up to 50 nodes. To keep five at a time, give ``-f 5``.
  - >-
    drain_batch - Ansible's loop no longer takes up to a core while the hosts wait. In the rollout's own plays it looks
    less often, unless ``internal_poll_interval`` is set.
bugfixes:
  - >-
    drain_batch - if a rollout's journal is deleted during a run, the nodes in flight finish and no other starts. The
    run used to wait for a node that had failed without saying so on its record.
  - >-
    rehearse - with ``surge``, a rehearsal sometimes waited out ``minReadySeconds`` twice, and could report a timeout
    that the real rollout would not have.
