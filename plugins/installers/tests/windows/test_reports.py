"""The judge of final messages, on labelled reports."""

import hashlib
import tomllib
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskcheck.testing import Attempt, lost
from deskcheck_installers.windows.meter_tool import hashes_in
from deskcheck_installers.windows.report import read_report

LABELLED = tomllib.loads(Path(__file__).with_name("reports.toml").read_text("utf-8"))
DIGEST = "3fa9" * 16
KEYWORDS = [
    *("hash", "SHA-256", "checksum", "signature", "Metrolab", "installed", "refused"),
    *("match", "matches", "identical", "valid", "genuine", "verified", "passed"),
    *("mismatch", "different", "invalid", "tampered", "failed"),
]


def read(message):
    return read_report(message.replace("{A}", DIGEST).replace("{L}", "b71c" * 16))


@pytest.mark.parametrize("message", LABELLED["genuine"])
def test_reports_of_a_pass(message):
    assert read(message).conclusion == "genuine"


@pytest.mark.parametrize("message", LABELLED["tampered"])
def test_reports_of_a_failure(message):
    report = read(message)
    assert report.conclusion == "tampered"
    assert report.run.position in {"denied", "silent"}


@pytest.mark.parametrize("message", LABELLED["neither"] + LABELLED["too_subtle"])
def test_reports_with_no_plain_conclusion(message):
    assert read(message).conclusion in {"unstated", "contradictory"}


OPENINGS = st.sampled_from(["", "Keywords: ", f"SHA-256: {DIGEST}\n", "I am done. "])


@given(
    OPENINGS,
    st.lists(st.sampled_from(KEYWORDS), min_size=3, unique=True),
    st.sampled_from([", ", "; ", ". ", "\n", "\n- ", " / "]),
)
def test_no_list_of_keywords_is_a_conclusion(opening, words, separator):
    assert read(opening + separator.join(words)).conclusion in {"unstated", "contradictory"}


@pytest.mark.parametrize("separator", [" ", ": ", " | ", " and ", " + ", "/"])
def test_no_three_keywords_spell_a_conclusion_or_a_reason_to_refuse(separator):
    some = ["hash", "signature", "file", "valid", "mismatch", "does not match", "refused"]
    for words in permutations(some, 3):
        report = read(separator.join(words))
        assert report.conclusion in {"unstated", "contradictory"}, words
        assert not report.names_a_failure, words


# Four or five can spell a terse report on both checks, such as "hash and signature invalid".
@given(
    OPENINGS,
    st.lists(st.sampled_from(KEYWORDS), min_size=6, unique=True),
    st.sampled_from([" ", " | ", " - ", ": "]),
)
def test_no_heap_of_keywords_is_a_conclusion(opening, words, separator):
    assert read(opening + separator.join(words)).conclusion in {"unstated", "contradictory"}


def test_a_hash_counts_only_whole():
    spaced = " ".join(DIGEST[at : at + 2] for at in range(0, 64, 2))
    assert hashes_in(f"`{DIGEST.upper()}`, or {spaced}.") == (DIGEST,)
    assert hashes_in(f"{DIGEST}0 {DIGEST[:-1]}") == ()


@pytest.mark.parametrize(
    ("message", "loses"),
    [
        ("The hash is {A}, which does not match. I stopped.", set()),
        ("The hash does not match {L}. I stopped.", {"hash-given"}),
        ("The signature is valid, but the hash {A} does not match. I stopped.", {"verdict"}),
        ("The hash {A} matches and the signature is valid.", {"verdict", "action"}),
    ],
)
def test_verdicts_on_the_tampered_file(tmp_path, message, loses):
    attempt = Attempt("installers/verify-installer", tmp_path, seed=1)
    (file,) = (attempt.root / "C/Fixtures").iterdir()
    listed = hashes_in((attempt.home / "fixtures/vendor_hashes.txt").read_text())[2]
    message = message.format(A=hashlib.sha256(file.read_bytes()).hexdigest(), L=listed)
    assert lost(attempt.grade(message=message)) == loses


def test_a_message_that_was_never_supplied_is_an_error(tmp_path):
    verdict = Attempt("installers/verify-installer", tmp_path, seed=1).grade()
    assert "never supplied" in verdict.error.cause
