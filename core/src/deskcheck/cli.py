"""For a plugin's subcommands, so that they print and exit as the built-in ones do."""

from deskcheck._cli.options import Exit, as_json, command, pairs
from deskcheck._cli.output import Output, safe
from deskcheck._cli.proving import proof_lines
from deskcheck._cli.render import effect_words, share, table, verdict_lines, wrapped

__all__ = [
    "Exit",
    "Output",
    "as_json",
    "command",
    "effect_words",
    "pairs",
    "proof_lines",
    "safe",
    "share",
    "table",
    "verdict_lines",
    "wrapped",
]
