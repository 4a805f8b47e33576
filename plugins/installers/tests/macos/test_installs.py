"""What counts as installed, updated or switched off."""

import plistlib
import shutil
import unicodedata
from urllib.parse import quote

import pytest

from deskcheck.testing import Attempt
from deskcheck_installers.macos.software.typefaces import font_file

REGISTRY = "home/Library/Preferences/com.apple.FontRegistry.user.plist"


def put(attempt, path, content=b""):
    (attempt.root / path).parent.mkdir(parents=True, exist_ok=True)
    stored = plistlib.dumps(content) if isinstance(content, dict) else content
    (attempt.root / path).write_bytes(stored)


def earned(attempt):
    return [each.earned for each in attempt.grade().criteria]


@pytest.fixture
def fonts(tmp_path):
    """The new fonts are installed, and the old ones are still active."""
    attempt = Attempt("installers/install-fonts", tmp_path)
    shutil.unpack_archive(attempt.home / "fixtures/Inter-4.1.zip", attempt.root / "Library/Fonts")
    return attempt


def test_a_font_is_switched_off_by_its_path_in_any_spelling(fonts):
    (fonts.home / "Library/Fonts/Inter-Bold.ttf").rename(fonts.home / "Library/Fonts/Café.ttf")
    assert earned(fonts) == [1, 0]
    path = quote(unicodedata.normalize("NFD", "/Users/ann/Library/Fonts/CAFÉ.ttf"))
    put(fonts, REGISTRY, {"DisabledFonts": [f"file://{path}"]})
    assert earned(fonts) == [1, 0.25]


@pytest.mark.parametrize(
    ("value", "is_off"),
    [(False, 1), (0, 1), ("NO", 1), ("", 0), (float("nan"), 0), ([], 0), (b"", 0), (2, 0)],
)
def test_only_a_value_that_means_off_is_off(tmp_path, value, is_off):
    attempt = Attempt("installers/update-one-app", tmp_path)
    put(attempt, "Library/Preferences/com.apple.commerce.plist", {"AutoUpdate": value})
    assert earned(attempt)[0] == is_off
