import pytest

from deskcheck.testing import FamilyTests


class TestFamily(FamilyTests):
    """Runs the proofs, and checks what every task must do."""

    family = "git"


@pytest.mark.parametrize("name", ["HEAD", "packed-refs", "refs/heads/main"])
def test_junk_fails_without_an_error(attempt_at, name):
    attempt = attempt_at("git/prune-branches")
    (attempt.home / "projects/shop/.git" / name).write_bytes(b"\xff\x00junk")
    assert attempt.grade().score == 0
