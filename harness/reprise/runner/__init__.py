"""The per-host runner: starts fresh processes for each repetition, watches them, appends records.

This package uses only relative imports and the standard library of Python 3.9, so that a copy of
the folder works alone on a cluster's host: `python3 -m runner JOB.json RECORDS.jsonl`.
"""
