"""A test that Wine cannot carry may not outlive its name: under Wine, some would never end."""

from pathlib import Path

from wine_gaps import GAPS

ROOT = Path(__file__).parent.parent


def test_each_name_is_that_of_a_test():
    for name in (name for names in GAPS.values() for name in names):
        file, _, test = name.partition("[")[0].partition("::")
        places = (ROOT / folder / file for folder in ("core/tests", "plugins/runs/tests"))
        assert any(f"def {test}(" in p.read_text("utf-8") for p in places if p.exists()), name
