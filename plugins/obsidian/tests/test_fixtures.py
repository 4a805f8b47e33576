"""What the instructions promise of every seed's vault."""

import pytest

from deskcheck import Dice
from deskcheck_obsidian.fixtures import course, projects, research, zettelkasten
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.vault import Vault


@pytest.mark.parametrize("seeds", [range(2, 5), pytest.param(range(100), marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("slug", "draw", "notes", "broken"),
    [
        ("tag-inbox", research.draw, 22, 0),
        ("merge-duplicates", projects.draw_duplicates, 35, 0),
        ("roadmap-canvas", projects.draw_roadmap, 14, 0),
        ("repair-links", course.draw, 37, 23),
        ("split-notes", zettelkasten.draw, 300, 0),
    ],
)
def test_a_vault_has_its_notes_and_only_the_broken_links_meant(slug, draw, notes, broken, seeds):
    for seed in seeds:
        texts = draw(Dice(f"obsidian/{slug}", seed)).notes
        vault = Vault(texts.keys(), lambda path, texts=texts: read_note(texts[path].encode()))
        places = [vault.follow(link, path) for path in texts for link in vault.notes[path].links]
        assert (len(texts), places.count(None)) == (notes, broken), seed
        assert all(place.exists for place in places if place), seed
        assert [path for path in texts if vault.notes[path].fault] == [], seed
        assert [path for path in texts if set(path) & set('\\:*?"<>|#^[]')] == [], seed
