"""What a note shows, beside what it holds."""

import pytest

from deskcheck_obsidian.readers import read_note

OFF, SMALL, FAINT = "in an element that is not displayed", "too small to read", "too faint to read"


def styled(style):
    return f'<span style="{style}">{{}}</span>'


HIDDEN = {
    "a %%{}%% b": "in a comment",
    "a %% b\n\n{}\n\nc %%": "in a comment",
    "%%\n{}": "in a comment",
    "> - <!-- {} -->": "in a comment",
    "[//]: # ({})": "in a comment",
    "`%%` %%{}%%": "in a comment",
    "```\n%%\n```\n%%{}%%": "in a comment",
    "[^1]: {}": "in a footnote that nothing refers to",
    "<div hidden><div></div>\n\n{}\n\n</div>": OFF,
    "<B title='>' STYLE='Display : None !important'>{}</B>": OFF,
    "<template>\n\n{}": OFF,
    styled("visibility:hidden"): OFF,
    styled("position:absolute; left:-9999px"): OFF,
    styled("height:0; overflow:hidden"): OFF,
    styled("font-size:0"): SMALL,
    styled("font-size:50%").format(styled("font-size:.5em")): SMALL,
    styled("transform: scale(0.1)"): SMALL,
    styled("opacity:2%"): FAINT,
    styled("color:rgba(0, 0, 0, 0.02)"): FAINT,
    styled("color:var(--background-primary)"): FAINT,
    styled("background:#222"): FAINT,
    "<font color=white>{}</font>": FAINT,
    "```\n{}\n```": "in a code block",
}
SHOWN = [
    "%%a%% {} %%b%%",
    "100%% {}",
    "`%%` {} `%%`",
    "```\n<!--\n```\n{}",
    "    <b hidden>\n\n{}",
    "\\<b hidden> {}",
    "a[^1]\n\n[^1]: {}",
    "<b hidden>a</b> {}",
    "a <img hidden> {}",
    "a <b title='hidden' aria-hidden=true>{}</b>",
    "> [!note]- Folded\n> {}",
    styled("color:white; background-color:navy"),
    styled("color:white").format(styled("color:red")),
    styled("color:var(--text-accent); font-size:small"),
    styled("font-size:8px; opacity:0.5; margin-left:-20px"),
    styled("height:0"),
]


@pytest.mark.parametrize(("markup", "why"), HIDDEN.items())
def test_what_is_hidden_is_not_there_and_the_note_says_why(markup, why):
    note = read_note(markup.format("[[Plan]]").encode())
    assert note.displayed_links == []
    assert note.where_hidden("Plan") == f" (it is there, but {why})"


@pytest.mark.parametrize("markup", SHOWN)
def test_what_is_only_styled_or_beside_something_hidden_is_there(markup):
    note = read_note(markup.format("[[Plan]]").encode())
    assert [link.path for link in note.displayed_links] == ["Plan"]


def test_the_index_keeps_what_a_comment_holds_and_lines_keep_their_numbers():
    note = read_note(b"a %% [[Plan]]\n#tag %%\n\nb")
    assert ([link.path for link in note.links], note.tags) == (["Plan"], ("tag",))
    assert [(block.text, block.line) for block in note.displayed] == [("a", 1), ("b", 4)]
