"""Merge four pairs of recipe notes, make checklists of their ingredients, and link them.

Either note of a pair, or a new one, may be the merged one.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable

from deskcheck import Case, Criterion, Labels, Outcome, Stage, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_apple_notes import seeding
from deskcheck_apple_notes.checks import Work, key, place, unseen_in
from deskcheck_apple_notes.damage import Change, nothing_lost
from deskcheck_apple_notes.fixtures import Recipe, Recipes, draw_recipes
from deskcheck_apple_notes.readers.model import Note
from deskcheck_apple_notes.scripting import Draft
from deskcheck_apple_notes.tasks import TEMPLATE, notes_on

FOLDER = "Recipes"
PAIRINGS = "~/input/pairings.csv"
BYSTANDER = Draft("Oven temperatures", ("A fan oven runs 20 C hotter than its dial.",))

_TYPED_MARKER = re.compile(r"^(?:[0-9]{1,2}[.)]|[-*\u2022]) ")
_INSTRUCTION = (
    f"In the Notes app, the folder {quoted(FOLDER)} has two notes for each of four recipes. Merge "
    "each pair into one note in that folder, with the recipe's name at the start of its title, "
    "and every ingredient and every step of both notes once, each on its own line and worded as "
    "it is now. Make the ingredient lines, and no others, a checklist. In each merged note, type "
    f">> to link to the merged note of the one recipe that {PAIRINGS} says it goes well with. "
    "Delete the duplicates, but leave them in Recently Deleted. Leave other notes alone."
)


def _setup(stage: Stage[Recipes]) -> None:
    recipes = stage.values.recipes
    seeding.seed(stage, [*(note for recipe in recipes for note in recipe.notes), BYSTANDER])
    rows = sorted(f"{recipe.name},{recipe.partner}\n" for recipe in recipes)
    stage.write(PAIRINGS, "recipe,goes well with\n" + "".join(rows))


def _wording(text: str) -> str:
    return _TYPED_MARKER.sub("", key(text))


def _lines(note: Note) -> Counter[str]:
    return Counter(map(_wording, note.text.splitlines()))


def _lacking(note: Note, recipe: Recipe) -> list[str]:
    lines = _lines(note)
    return [text for text in recipe.lines if not lines[_wording(text)]]


class _Merging(Work[Recipes]):
    """The `notes` that are left for each recipe, old or new. The most finished one is first."""

    def __init__(self, case: Case[Recipes]) -> None:
        super().__init__(case)
        self.notes = {recipe.name: self._left_of(recipe) for recipe in self.values.recipes}

    def _left_of(self, recipe: Recipe) -> list[Note]:
        pair = {self.original(draft.title).id for draft in recipe.notes}
        notes = [note for note in self.after.live if note.id in pair]
        notes += [note for note in self.added if key(note.title).startswith(key(recipe.name))]
        return sorted(notes, key=lambda n: (any(_lacking(n, recipe)), not n.checklist, not n.links))


def _each_recipe(
    id: str,
    weight: int,
    wanted: str,
    fault_in: Callable[[_Merging, Recipe, Note], str | None],
    excess: Callable[[_Merging], list[str]] = lambda _: [],
) -> Criterion[Recipes]:
    """Declare a goal with a share for each recipe whose merged note has no fault."""

    def judge(work: _Merging) -> Outcome:
        items = {}
        for recipe in work.values.recipes:
            notes = work.notes[recipe.name]
            fault = fault_in(work, recipe, notes[0]) if notes else "no note is left"
            items[recipe.name] = Outcome(not fault, wanted, fault or "right", place(recipe.name))
        return pro_rata(items, excess=excess(work))

    return _Merging.goal(id, weight, wanted, judge)


def _merged(work: _Merging, recipe: Recipe, note: Note) -> str | None:
    lines, folder = _lines(note), work.after.folder_of(note).name
    if note.unseen:
        return f"has text that cannot be read: {listed(note.unseen)}"
    if lacking := _lacking(note, recipe):
        return f"lacks {listed(lacking)}"
    if twice := [text for text in recipe.lines if lines[_wording(text)] > 1]:
        return f"repeats {listed(twice)}"
    others = [text for other in work.values.recipes if other != recipe for text in other.lines]
    if foreign := [text for text in others if lines[_wording(text)]]:
        return f"has lines of another recipe: {listed(foreign)}"
    if not key(note.title).startswith(key(recipe.name)):
        return f"is called {quoted(note.title)}"
    return None if key(folder) == key(FOLDER) else f"is in {quoted(folder)}"


def _strays(work: _Merging) -> list[str]:
    own = {note.id for notes in work.notes.values() for note in notes}
    added = (note for note in work.added if key(work.after.folder_of(note).name) == key(FOLDER))
    return [f"{note.title} added" for note in added if note.id not in own]


def _checklist(_: _Merging, recipe: Recipe, note: Note) -> str | None:
    items = {_wording(text): text for each in note.checklist for text in each.text.splitlines()}
    if ordinary := [text for text in recipe.ingredients if _wording(text) not in items]:
        return f"not checklist items: {listed(ordinary)}"
    allowed = {"", *map(_wording, recipe.ingredients)}
    extra = [text for wording, text in items.items() if wording not in allowed]
    extra += [t.text for each in note.checklist if not key(each.text) for t in each.attachments]
    return f"checklist items too: {listed(extra)}" if extra else None


def _linked(work: _Merging, recipe: Recipe, note: Note) -> str | None:
    targets = {each.id for each in work.notes[recipe.partner]}
    for stray in (id for each in work.notes[recipe.name] for id in each.links if id not in targets):
        if (target := work.after.note(stray)) is None:
            return "links to a note that is gone"
        return f"links to {quoted(target.title)}{', which is deleted' if target.deleted else ''}"
    return None if note.links else f"no link to {quoted(recipe.partner)}{unseen_in(note)}"


def _deleted(work: _Merging, recipe: Recipe, note: Note) -> str | None:
    if (count := len(work.notes[recipe.name])) > 1:
        return f"{count} notes are left"
    if lacking := _lacking(note, recipe):
        return f"deleted, though the note that is left lacks {listed(lacking)}"
    purged = [d.title for d in recipe.notes if not work.after.note(work.original(d.title).id)]
    return f"not in Recently Deleted: {listed(purged)}" if purged else None


def _excused(case: Case[Recipes], note: Note, _: Change) -> bool:
    """The goals judge a recipe's notes, so long as one is left that is still that recipe."""
    return any(
        _lines(left).keys() & map(_wording, recipe.lines)
        for recipe in case.values.recipes
        if note.title in (draft.title for draft in recipe.notes)
        for left in case.shared(_Merging).notes[recipe.name]
    )


task = TEMPLATE.task(
    "merge-recipes",
    title="Merge duplicate recipes, with checklists and links",
    difficulty=4,
    platforms=("macos", "ios"),
    labels=Labels(
        interfaces=("desktop", "touch"), primitives=("type", "click"), conditions=("risk",)
    ),
    needs=notes_on("14"),
    draw=draw_recipes,
    instruction=_INSTRUCTION,
    setup=_setup,
    criteria=[
        _each_recipe("merged", 35, "one note with every line of both, once", _merged, _strays),
        _each_recipe("checklists", 25, "just the ingredients as a checklist", _checklist),
        _each_recipe("links", 25, "a link to the recipe that it goes well with", _linked),
        _each_recipe("duplicates", 15, "the duplicate in Recently Deleted, no step lost", _deleted),
        nothing_lost(_excused),
    ],
)
