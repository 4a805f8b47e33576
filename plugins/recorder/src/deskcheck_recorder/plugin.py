"""The entry point: what this plugin offers."""

from deskcheck import Family

API_VERSION = 1

family = Family(commands={"record": "deskcheck_recorder.commands:record_command"})
