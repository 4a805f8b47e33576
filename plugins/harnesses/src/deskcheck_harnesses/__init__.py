"""Remote machines and harness adapters for deskcheck.

verifiers looks for a taskset and an env in a package's `__all__`. Every deskcheck command imports
this package too, so they load on first use.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskcheck_harnesses.adapters.verifiers import Env, Taskset

__all__ = ["Env", "Taskset"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from deskcheck_harnesses.adapters import verifiers

    return getattr(verifiers, name)
