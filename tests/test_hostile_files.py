"""What an agent made unreadable is refused quickly, and is held against the agent."""

import subprocess
import sys

import msgspec
import pytest

import deskcheck
import hostile

BEHIND_AN_API = ("notion/", "onenote/", "excel_charts/sheets-")
TASKS = [task.id for task in deskcheck.tasks() if not task.id.startswith(BEHIND_AN_API)]

capped = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's cap on memory")


def harmed_under_the_cap(task, harm):
    printed = subprocess.check_output([sys.executable, hostile.__file__, task, harm])
    return msgspec.json.decode(printed, type=deskcheck.Verdict)


@capped
@pytest.mark.parametrize(
    ("task", "harm", "refusal"),
    [
        ("writer/move-delivery", "huge file", "over the limit of 256 MiB"),
        ("writer/move-delivery", "zip bomb", "the unpacked archive is over the limit"),
        ("writer/move-delivery", "entities", "entit"),
        ("writer/move-delivery", "pipe", "a pipe or a device, not a file"),
        ("writer/move-delivery", "link", "a link, not a file"),
        ("obsidian/roadmap-canvas", "deep JSON", "over the limit of 64 levels"),
        ("apple_notes/file-notes", "looping views", "has a view"),
    ],
)
def test_a_hostile_file_fails_with_a_clear_refusal(task, harm, refusal):
    verdict = harmed_under_the_cap(task, harm)
    assert verdict.status == "failed"
    assert refusal in verdict.criteria[0].observed


@pytest.mark.parametrize("task", TASKS)
def test_junk_is_graded_and_is_no_error(task):
    assert hostile.harmed(task, "junk").error is None


@capped
@pytest.mark.slow
@pytest.mark.parametrize("harm", hostile.HARMS)
@pytest.mark.parametrize("task", TASKS)
def test_nothing_that_the_agent_broke_is_an_error(task, harm):
    assert harmed_under_the_cap(task, harm).error is None
