"""The entry point: what this plugin offers."""

from deskcheck import Family, lazy_tasks

API_VERSION = 1

family = Family(lazy_tasks("git", "deskcheck_git", {"prune-branches": None}))
