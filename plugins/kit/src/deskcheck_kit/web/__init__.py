"""Setting tasks up in a web service, and grading them through its API."""

from typing import Any

Json = dict[str, Any]
