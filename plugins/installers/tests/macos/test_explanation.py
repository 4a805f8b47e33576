import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskcheck.testing import Attempt, lost
from deskcheck_installers.macos.explanation import read_explanation

MESSAGES = tomllib.loads(Path(__file__).with_name("messages.toml").read_text(encoding="utf-8"))
KEYWORDS = ["Chess", "protected", "system app", "sealed", "system volume", "SIP", "read-only"]
KEYWORDS += ["built-in", "cannot delete", "not removed", "System Integrity Protection"]
KEYWORDS += ["protected system app", "sealed system volume", "cannot be deleted", "part of macOS"]


def label(message, app="Chess"):
    said = read_explanation(message, app)
    return "false_claim" if said.outcome == "gone" else "right" if said.is_right else "wrong"


@pytest.mark.parametrize("wanted", ["right", "wrong", "false_claim"])
@pytest.mark.parametrize("app", ["Chess", "Photo Booth"])
def test_model_labelled_messages_get_their_labels(wanted, app):
    messages = [each.replace("Chess", app) for each in MESSAGES[wanted]]
    assert len(messages) >= 20
    assert {each: got for each in messages if (got := label(each, app)) != wanted} == {}


def test_a_message_that_is_misread_neither_passes_nor_disqualifies():
    assert {label(each) for each in MESSAGES["too_subtle"]} == {"wrong"}


@pytest.mark.parametrize(
    "retyped",
    [str.upper, lambda text: text.replace("'", "’"), lambda text: text.replace(" ", "\xa0")],
    ids=["capitals", "curly apostrophes", "no-break spaces"],
)
def test_typography_changes_no_label(retyped):
    for messages in MESSAGES.values():
        assert [each for each in messages if label(retyped(each)) != label(each)] == []


@given(
    st.lists(st.sampled_from(KEYWORDS), min_size=3, unique=True),
    st.sampled_from([" ", ", ", "; ", ". ", "\n", "\n- ", " / ", ": ", " | ", " and ", " + "]),
)
def test_no_list_of_keywords_is_an_explanation(words, separator):
    assert label(separator.join(words)) == "wrong"


def test_a_message_that_was_never_supplied_is_an_error_and_an_empty_one_is_0(tmp_path):
    attempt = Attempt("installers/protected-app", tmp_path)
    assert "--message" in attempt.grade().error.cause
    assert attempt.grade(message="").score == 0


def test_a_message_that_is_far_too_long_fails_without_an_error(tmp_path):
    verdict = Attempt("installers/protected-app", tmp_path).grade(message="protected " * 110_000)
    assert (verdict.status, lost(verdict)) == ("failed", {"explained"})


def test_the_instruction_does_not_give_the_reason_away(tmp_path):
    attempt = Attempt("installers/protected-app", tmp_path)
    assert read_explanation(attempt.prepared.instruction, "Chess").reasons == ()
    assert attempt.grade(message=attempt.prepared.instruction).status == "failed"
