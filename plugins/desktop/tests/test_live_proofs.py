"""`prove --live` fails a task whose live proofs do not hold, and says why."""

import pytest
from msgspec.structs import replace

import deskcheck
import toy
from deskcheck import Registry, UsageError, needs
from deskcheck.proofs import Proofs, played
from deskcheck_writer.proofs.move_delivery import proofs
from deskcheck_writer.tasks.move_delivery import task as writer
from desktop import require_desktop

pytestmark = pytest.mark.live

RIGHT = proofs.first_live_solution()


@pytest.fixture(autouse=True)
def _desktop():
    require_desktop("lowriter")


def variant(slug, *live, **changes):
    return replace(
        writer, id=f"toy/{slug}", catalog_id=None, proofs=Proofs((), live=live), **changes
    )


def problems(*tasks, **options):
    registry = Registry({"toy": toy.plugin(*tasks)})
    results = deskcheck.prove(["toy"], live=True, jobs=2, registry=registry, **options)
    return {each.name: each for each in results if not each.ok}


def test_a_wrong_verdict_or_a_refused_action_fails_and_keeps_its_episode(tmp_path):
    def astray(player):
        player.press("Home")
        player.click((5000, 0))

    found = problems(
        variant(
            "a",
            played("not saved", lambda player: player.type("x")),
            played("astray", astray, loses="new-date", score=0),
        ),
        keep=tmp_path,
    )
    assert found.keys() == {"not saved", "astray"}
    assert "scored 0, not 1" in found["not saved"].problem
    assert "off the screen" in found["astray"].problem
    assert len(deskcheck.trajectory(found["astray"].episode).steps) == 2


def test_a_task_that_a_desktop_lacks_something_for_is_not_run_and_a_claim_needs_proofs():
    absent = needs.app("Jot", "no-such-jot", fix="Install Jot.")
    blocked = variant("b", RIGHT, needs=[absent])
    found = problems(variant("a"), blocked)
    assert {name: each.ok for name, each in found.items()} == {
        "a live solution": False,
        "a live mistake": False,
        "any live proof": None,
    }
    with pytest.raises(UsageError, match="Install Jot"):
        problems(blocked)


def test_tasks_with_no_live_proof_are_refused():
    with pytest.raises(UsageError, match="leave out --live"):
        problems(variant("a", footing="documented"))
