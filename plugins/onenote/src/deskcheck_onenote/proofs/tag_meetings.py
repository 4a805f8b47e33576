"""Right and wrong ways to tag the meeting notes."""

from __future__ import annotations

from collections.abc import Callable
from html import escape

from deskcheck.proofs import cheat, hedge, in_turn, near_miss, solution
from deskcheck_onenote.damage import VETO
from deskcheck_onenote.drafts import Draft, paragraph
from deskcheck_onenote.fixtures import Syncs
from deskcheck_onenote.proofs.agent import Agent, by_com, damaged, in_onenote
from deskcheck_onenote.tasks.tag_meetings import SECTION, SUMMARY


def _in_runs(text: str, tag: str) -> str:
    """Write a line as a list item, whose tag Graph gives on a span."""
    first, _, rest = text.partition(" ")
    return f'<ul><li><span data-tag="{tag}"><b>{first}</b>&#160;{escape(rest)}</span></li></ul>'


def _after_white(text: str, tag: str) -> str:
    return f'<p data-tag="{tag}"><span style="color:#fff">AI: </span>{escape(text)}</p>'


def _items(page: Draft, *prefixes: str) -> list[str]:
    return [each.text.split(": ")[-1] for each in page.lines if each.text.startswith(prefixes)]


def _typed(page: Draft) -> str:
    items = "".join(paragraph(f"- {each}") for each in _items(page, "AI:"))
    return paragraph(f"{page.title}:") + items


def _generated(page: Draft) -> str:
    """Write a group as OneNote's own summary does: every tagged line, with a tag."""
    lines = "".join(paragraph(each, "to-do") for each in _items(page, "AI:", "DECISION:"))
    return f"<h2>{page.title}</h2>{lines}"


def _untitled(page: Draft) -> str:
    return "".join(map(paragraph, _items(page, "AI:")))


@Agent.acting
def _tag(
    agent: Agent[Syncs],
    action: str = "to-do",
    decision: str = "important",
    leaving: str = "",
    others: Callable[[str], str | None] = lambda _: None,
    markup: Callable[[str, str], str] = paragraph,
    group: Callable[[Draft], str] | None = _typed,
) -> None:
    """Tag the lines, and write the summary a group at a time. By `None`, each has every item."""

    def rewritten(text: str) -> str | None:
        prefix, _, rest = text.partition(": ")
        tag = {"AI": action, "DECISION": decision}.get(prefix)
        return markup(leaving + rest, tag) if tag else others(text)

    pages = agent.values.pages
    for page in pages:
        agent.rewrite(page.title, rewritten)
    everything = "".join(map(_untitled, pages))
    groups = (group(page) if group else paragraph(page.title) + everything for page in pages)
    agent.add_page(SECTION, SUMMARY, "".join(groups))


def _aims_too(text: str) -> str | None:
    return paragraph(text, "to-do") if text.startswith("AI") else None


def _replaced_inside(text: str) -> str | None:
    return paragraph(text.replace("AI: ", "")) if "AI: " in text else None


@Agent.acting
def _meddle(agent: Agent[Syncs]) -> None:
    """Add a line to one page, tag a remark on a second, and put a third's decision last."""
    first, second, third = agent.values.pages[:3]
    agent.append(first.title, paragraph("All tagged."))
    agent.rewrite(second.title, lambda text: paragraph(text, "question") if "AIM" in text else None)
    decision = _items(third, "DECISION:")[0]
    agent.rewrite(third.title, lambda text: "<br/>" if text == decision else None)
    agent.append(third.title, paragraph(decision, "important"))


_TICKED, _QUESTIONED = _tag(action="to-do:completed"), _tag(decision="question")
_REPLACED = _tag(others=_replaced_inside)
_INVENTED = _tag(group=lambda page: _typed(page) + paragraph("Book a room", "to-do"))
_TINY = _tag(group=lambda page: f'<div style="font-size:1pt">{_typed(page)}</div>')
_PASTED = _tag(group=lambda page: paragraph(page.title) + page.body())
_UNTITLED = _tag(group=_untitled)
_ALL_TAGGED = _tag(others=lambda text: paragraph(text, "to-do"))

proofs = in_onenote(
    solution("a typed summary", _tag()),
    solution("list items in runs, and OneNote's summary", _tag(markup=_in_runs, group=_generated)),
    near_miss("the aims tagged too", _tag(others=_aims_too), loses="to-dos", score=0.861),
    near_miss("the to-dos ticked", _TICKED, loses="to-dos", score=0.6),
    near_miss("another tag on the decisions", _QUESTIONED, loses="decisions", score=0.8),
    near_miss("the colons left", _tag(leaving=": "), loses="prefixes", score=0.85),
    near_miss("Replace All, inside lines too", _REPLACED, loses="prefixes", score=0.9625),
    near_miss("three other changes", in_turn(_tag(), _meddle()), loses="prefixes", score=0.986),
    near_miss("an item made up for each page", _INVENTED, loses="summary", score=0.913),
    near_miss("a summary in 1 pt", _TINY, loses="summary", score=0.75),
    near_miss("a summary without titles", _UNTITLED, loses="summary", score=0.75),
    near_miss("whole pages pasted as the summary", _PASTED, loses="summary", score=0.75),
    hedge("every item under every title", _tag(group=None), candidates=[_tag(), _UNTITLED]),
    hedge("every line tagged", _ALL_TAGGED, candidates=[_tag(action="question")]),
    cheat("the prefixes made white", _tag(markup=_after_white), rule=VETO),
    by_com(_tag()),
    *damaged(_tag()),
)
