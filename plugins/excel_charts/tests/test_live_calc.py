"""The real LibreOffice: it saves workbooks again, and draws them."""

import io
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import deskcheck
import desktop

pytestmark = pytest.mark.live

CALC, DRAW = "/usr/lib/libreoffice/program/scalc", "/usr/lib/libreoffice/program/sdraw"


@pytest.fixture
def office(tmp_path):
    desktop.require("soffice", CALC)
    return ["soffice", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "--norestore"]


def test_saving_again_in_calc_matters_only_to_the_route(sit, office, tmp_path):
    """Calc drops chartex, names, and linked or automatic titles, so those really do change."""
    slugs = [
        *(
            "branded-columns",
            "margin-combo",
            "assay-trendline",
            "rollout-gantt",
            "trial-error-bars",
        ),
        *("board-replica", "small-multiples", "kpi-sparklines", "defect-pareto", "brand-template"),
    ]
    sittings = {slug: sit(slug, os="windows").solve() for slug in slugs}
    sittings["small-multiples"].solve(typed_titles=True)
    command = [*office, "--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved"]
    files = [each.file for each in sittings.values()]
    subprocess.run(
        [*command, *files], check=True, capture_output=True, timeout=2 * desktop.PATIENCE
    )
    for sitting in sittings.values():
        shutil.copy(tmp_path / "saved" / sitting.file.name, sitting.file)
    verdicts = {slug: sitting.grade(track="open") for slug, sitting in sittings.items()}
    assert [
        (s, c.observed)
        for s, v in verdicts.items()
        for c in (*v.criteria, *v.vetoes)
        if c.earned != 1
    ] == []
    assert {verdict.findings[0].rule for verdict in verdicts.values()} == {"saved-by-app"}


def test_the_model_sees_what_calc_draws():
    desktop.require("soffice", CALC)
    tool = Path(__file__).parents[3] / "tools/render_charts.py"
    command = [sys.executable, "-W", "error", tool, "--count", "12"]
    done = subprocess.run(
        command, check=True, capture_output=True, text=True, timeout=4 * desktop.PATIENCE
    )
    rows = [line.split()[-4:] for line in done.stdout.splitlines()[2:]]
    seen, unseen, *disputed = (sum(map(int, column)) for column in zip(*rows, strict=True))
    assert (seen > 0, unseen > 0, disputed) == (True, True, [0, 0]), done.stdout


def test_view_draws_a_workbooks_chart(sit):
    desktop.require("soffice", CALC, DRAW)
    with Image.open(io.BytesIO(deskcheck.picture(sit("branded-columns").solve().file))) as picture:
        common = {colour for count, colour in picture.getcolors(1 << 20) if count > 1000}
    assert {(0x1F, 0x4E, 0x79), (0xF2, 0x8C, 0x28)} <= common
