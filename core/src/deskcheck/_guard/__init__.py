"""The worker process that reads what an agent wrote, under caps on memory and time.

`pool` is the caller's side, `worker` the worker's, and `caps` asks the system to enforce them.
"""
