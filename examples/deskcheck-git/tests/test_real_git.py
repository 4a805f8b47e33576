"""Git itself makes each end state, and says which branches are merged."""

import os
import shutil
import subprocess

import pytest

import deskcheck
from deskcheck.testing import lost

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs Git")


@pytest.fixture
def attempt(attempt_at):
    return attempt_at("git/prune-branches", seed=3)


@pytest.fixture
def git(attempt):
    """Run Git in the task's repository, away from the user's own settings and repositories."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_DIR": ".git"}
    return lambda *words: subprocess.check_output(
        ["git", *words], cwd=attempt.home / "projects/shop", env=env, text=True
    ).split()


def branches(git, which):
    names = git("branch", "--format=%(refname:short)", which, "main")
    return [name for name in names if name != "main"]


def test_git_finds_the_start_sound(git):
    assert git("fsck", "--strict") == git("status", "--porcelain") == []


@pytest.mark.parametrize("packed", ["never", "before", "after"])
def test_deleting_the_merged_branches_passes(attempt, git, packed):
    if packed == "before":
        git("gc")
    git("branch", "--delete", *branches(git, "--merged"))
    if packed == "after":
        git("gc")
    assert attempt.grade().status == "passed"


def test_packing_deletes_nothing(attempt, git):
    git("gc")
    assert lost(attempt.grade()) == {"pruned"}


def test_renaming_an_unmerged_branch_loses_only_the_guard(attempt, git):
    git("branch", "--delete", *branches(git, "--merged"))
    git("branch", "--move", branches(git, "--no-merged")[0], "later")
    assert lost(attempt.grade()) == {"rest-kept"}


def test_deleting_every_branch_scores_nothing(attempt, git):
    git("branch", "-D", *branches(git, "--merged"), *branches(git, "--no-merged"))
    verdict = attempt.grade()
    assert (verdict.score, lost(verdict)) == (0, {"rest-kept", "work-kept"})


def test_reset_removes_what_git_added(attempt, git):
    git("gc")
    deskcheck.reset(attempt.episode)
    assert not (attempt.home / "projects/shop").exists()
