"""The entry point: what this plugin offers."""

API_VERSION = 1
