import re
from types import SimpleNamespace

import pytest
from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Dice, Family, Labels, Outcome, goal, lazy_tasks
from deskcheck_kit.tasks import OfInstance, Template


class Values(Struct, frozen=True):
    folder: str


def draw(dice: Dice) -> Values:
    return Values("Work")


def family(name, catalog_id):
    return Family(lazy_tasks(name, f"{name}.tasks", {"file-notes": catalog_id}))


TEMPLATE = Template(
    family("notes", "R01.01.01.01-T01"),
    footing="documented",
    platforms=("macos",),
    labels=Labels(apps=("Notes",), primitives=("click",)),
)
INSTANCE = SimpleNamespace(values=Values("Work"), os="macos")


def made(template=TEMPLATE, slug="file-notes", instruction="File them.", **own):
    criteria = [goal("filed", 100, "They are filed", lambda case: Outcome(1, "filed", "filed"))]
    own = {"title": "File notes", "difficulty": 2, "collect": [], **own}
    return template.task(slug, draw=draw, instruction=instruction, criteria=criteria, **own)


def test_names_follow_from_the_listing_and_the_type_from_draw():
    task = made()
    assert (task.id, task.catalog_id) == ("notes/file-notes", "R01.01.01.01-T01")
    assert task.proofs == "notes.proofs.file_notes:proofs"
    assert task.values is Values


def test_a_slug_that_is_not_listed_is_refused():
    with pytest.raises(KeyError, match="other"):
        made(slug="other")


def test_a_field_replaces_the_templates_and_labels_do_so_one_by_one():
    task = made(footing="live", labels=Labels(primitives=("drag",)))
    assert task.footing == "live"
    assert task.labels == Labels(apps=("Notes",), primitives=("drag",))


def test_a_variant_serves_another_family_and_leaves_the_template_alone():
    twin = made(TEMPLATE.but(family("jot", "R01.01.01.02-T01"), labels=Labels(apps=("Jot",))))
    assert (twin.id, twin.footing) == ("jot/file-notes", "documented")
    assert twin.labels == Labels(apps=("Jot",), primitives=("click",))
    assert made().labels.apps == ("Notes",)


def test_an_instruction_is_given_the_values_or_the_instance():
    assert made(instruction=lambda values: values.folder).instruction(INSTANCE) == "Work"
    assert made(instruction=OfInstance(lambda each: each.os)).instruction(INSTANCE) == "macos"


def test_steps_are_taken_in_turn():
    taken = []
    made(setup=[lambda stage: stage.append(1), lambda stage: stage.append(2)]).setup(taken)
    assert taken == [1, 2]


IN_JOT = Template(
    Family(lazy_tasks("notes", "notes.tasks", {"file-notes-jot": None})),
    platforms=("linux",),
    labels=Labels(apps=("Jot",)),
)


def test_a_twin_has_its_own_name_and_app_and_its_originals_values():
    original = replace(made(), draw=lambda dice: dice.integer(0, 2**40), revision=3)
    twin = IN_JOT.twin("file-notes-jot", original)
    assert (twin.id, twin.catalog_id) == ("notes/file-notes-jot", None)
    assert (twin.title, twin.platforms, twin.revision) == ("File notes, in Jot", ("linux",), 3)
    assert twin.labels == Labels(apps=("Jot",), primitives=("click",), twin_of=original.id)
    assert (
        twin.at(7, "linux").values == original.at(7, "macos").values != twin.at(8, "linux").values
    )


def test_a_twin_drops_what_its_app_cannot_do():
    filed = made().criteria[0]
    original = replace(made(), criteria=[replace(filed, id=id, weight=50) for id in ("a", "b")])
    twin = IN_JOT.twin("file-notes-jot", original, weights={"a": 0, "b": 100})
    assert [(each.id, each.weight, each.judge) for each in twin.criteria] == [
        ("b", 100, filed.judge)
    ]


def test_a_twin_rewords_only_what_its_original_says():
    def instruction(passage):
        twin = IN_JOT.twin("file-notes-jot", made(), reworded={passage: "Sort"})
        return twin.at(0, "linux").instruction

    assert instruction("File") == instruction(re.compile(r"F(\w+)")) == "Sort them."
    with pytest.raises(ValueError, match="does not say 'Pin'"):
        instruction("Pin")
