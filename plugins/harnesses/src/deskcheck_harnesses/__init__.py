"""Remote machines and harness adapters for deskcheck.

verifiers looks for a taskset in a package's `__all__`. Every deskcheck command imports this
package too, so the taskset loads on first use.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskcheck_harnesses.adapters.verifiers import Taskset

__all__ = ["Taskset"]


def __getattr__(name: str) -> object:
    if name != "Taskset":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from deskcheck_harnesses.adapters.verifiers import Taskset

    return Taskset
