---
minor_changes:
  - resource_apply_retry, rbac_replace - many objects of one kind are read with one list, which halves the requests.
  - A task has up to 16 requests in flight, not 8, which shortens it where the API server is far away.
