"""What an agent's final message claims, judged by grammar and with no model.

A task describes a `Claim` by the words that state it and the words that state its opposite.
`Message` finds each clause that uses them, and works out what the clause is about, whether it
is negated, and whether it is asserted at all. It reads English only.
"""

from deskcheck_installers.messages.claims import Claim, Mention, Message, Stance

__all__ = ["Claim", "Mention", "Message", "Stance"]
