# The folders hold what users saved. Only test_stored.py may run it.
collect_ignore_glob = ["*/*"]
