"""The Windows tasks, one module each, and what they all declare alike."""

from deskcheck_installers import template
from deskcheck_installers.windows import blank_disk

TEMPLATE = template.TEMPLATE.but(platforms=("windows",), changes=(blank_disk.START,))
