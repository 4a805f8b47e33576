import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from desktop import PATIENCE, require


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    offline = [
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_page(viewport={"width": 1400, "height": 800}) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: errors.append(error.message))
        yield page
    assert errors == []


@pytest.fixture
def saved(tmp_path):
    """Save verdicts as JSON Lines, and return the file."""

    def save(*verdicts, name="verdicts.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(each) + "\n" for each in verdicts))
        return tmp_path / name

    return save
