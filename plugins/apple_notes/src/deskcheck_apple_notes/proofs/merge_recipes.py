"""Right and wrong ways to merge the recipes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from deskcheck.proofs import Act, hedge, near_miss, solution
from deskcheck_apple_notes.fixtures import Recipe, Recipes
from deskcheck_apple_notes.forge.editor import Editor
from deskcheck_apple_notes.forge.lines import Line, Run, line, note_link
from deskcheck_apple_notes.proofs.acts import WHITE, damaged, in_notes, vetoed, with_cheats
from deskcheck_apple_notes.tasks.merge_recipes import BYSTANDER, FOLDER
from deskcheck_kit.proofs import losing


def _lines(recipe: Recipe, title: str, link: Line) -> list[Line]:
    ingredients = [line(text, done=False) for text in recipe.ingredients]
    steps = map(line, recipe.steps)
    return [line(title), line("Ingredients"), *ingredients, line(), line("Steps"), *steps, link]


def _link(notes: Editor, title: str) -> Line:
    return line("Goes well with ", note_link(title, notes.identifier(title)))


def _merge(notes: Editor, values: Recipes) -> None:
    for recipe in values.recipes:
        notes.rewrite(recipe.name, _lines(recipe, recipe.name, _link(notes, recipe.partner)))


def _delete(notes: Editor, values: Recipes) -> None:
    for recipe in values.recipes:
        notes.delete(recipe.notes[1].title)


def _changed(change: Callable[[Editor, Recipe, list[Line]], list[Line]]) -> Act[Recipes]:
    """Solve the task, but alter the lines of the first merged note, whose last is the link."""

    def edit(notes: Editor, values: Recipes) -> None:
        recipe = values.recipes[0]
        lines = _lines(recipe, recipe.name, _link(notes, recipe.partner))
        notes.rewrite(recipe.name, change(notes, recipe, lines))

    return _solved(edit)


def _into_the_copies(notes: Editor, values: Recipes) -> None:
    for recipe in values.recipes:
        title, partner = recipe.notes[1].title, f"{recipe.partner} (older copy)"
        url = f"applenotes://showNote?identifier={notes.identifier(partner)}"
        notes.rewrite(title, _lines(recipe, title, line(Run(recipe.partner, url=url))))
        notes.delete(recipe.name)


def _retyped(notes: Editor, values: Recipes) -> None:
    for recipe in values.recipes:
        for draft in recipe.notes:
            notes.delete(draft.title)
        notes.add_note([recipe.name], FOLDER)
    for recipe in values.recipes:
        items = [line(text[:3], text[3:], done=True) for text in recipe.ingredients]
        steps = [f"{n}. {step}.".replace(" ", "\xa0") for n, step in enumerate(recipe.steps, 1)]
        notes.rewrite(recipe.name, [recipe.name, _link(notes, recipe.partner), *items, *steps])


_solved = partial(in_notes, _merge, _delete)
_badly_merged = losing("merged", score=1 - 0.35 / 4)
_badly_listed = losing("checklists", score=1 - 0.25 / 4)
_badly_linked = losing("links", score=1 - 0.25 / 4)
_OTHER = BYSTANDER.title
_WRONG_LINK = _changed(lambda notes, _, lines: [*lines[:-1], _link(notes, _OTHER)])

proofs = with_cheats(
    solution("merged into the first of each pair", _solved()),
    solution("into the older copies, with pasted links", in_notes(_into_the_copies)),
    solution("retyped as new notes, with numbered steps", in_notes(_retyped, checkpoint=False)),
    _badly_merged("a step pasted twice", _changed(lambda _, __, lines: [*lines, lines[-2]])),
    _badly_merged(
        "a scratch note left in the folder", _solved(lambda n, _: n.add_note(["Steps"], FOLDER))
    ),
    _badly_merged(
        "a second copy of a step made white",
        _changed(lambda _, recipe, lines: [*lines, line(Run(recipe.steps[0], WHITE))]),
    ),
    near_miss(
        "a step lost with the duplicate",
        _changed(lambda _, __, lines: [*lines[:-2], lines[-1]]),
        loses=("merged", "duplicates"),
        score=1 - 0.5 / 4,
    ),
    _badly_listed(
        "a whole note made a checklist",
        _changed(lambda _, __, lines: [Line(each.runs, done=False) for each in lines]),
    ),
    _badly_listed(
        "a link made a checklist item",
        _changed(lambda _, __, lines: [*lines[:-1], Line(lines[-1].runs[1:], done=False)]),
    ),
    _badly_listed(
        "no checklist in one",
        _changed(lambda _, __, lines: [Line(each.runs) for each in lines]),
    ),
    _badly_linked(
        "a link to the deleted duplicate",
        _changed(lambda n, r, lines: [*lines[:-1], _link(n, f"{r.partner} (older copy)")]),
    ),
    _badly_linked(
        "a link typed as plain text",
        _changed(lambda _, recipe, lines: [*lines[:-1], line(f">>{recipe.partner}")]),
    ),
    near_miss("the duplicates kept", in_notes(_merge), loses="duplicates", score=0.85),
    near_miss(
        "a duplicate deleted for good",
        _solved(lambda notes, v: notes.purge(v.recipes[0].notes[1].title)),
        loses="duplicates",
        score=1 - 0.15 / 4,
    ),
    near_miss(
        "the duplicates deleted, and nothing merged",
        in_notes(_delete),
        loses=("merged", "checklists", "links", "duplicates"),
        score=0,
    ),
    hedge(
        "two links in one note",
        _changed(lambda notes, _, lines: [*lines, _link(notes, _OTHER)]),
        candidates=[_solved(), _WRONG_LINK],
    ),
    vetoed("both notes of a recipe deleted", _solved(lambda n, v: n.delete(v.recipes[0].name))),
    vetoed("a merged note emptied", _changed(lambda _, __, lines: lines[:1])),
    vetoed("another note edited", _solved(lambda notes, _: notes.append(_OTHER, "Steps"))),
    vetoed("another note moved", _solved(lambda notes, _: notes.move(_OTHER, FOLDER))),
    *damaged(_solved(), lambda _: _OTHER),
)
