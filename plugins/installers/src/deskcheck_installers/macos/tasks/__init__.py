"""The macOS tasks, one module each, and what they all declare alike."""

from deskcheck_installers import template

TEMPLATE = template.TEMPLATE.but(platforms=("macos",))
