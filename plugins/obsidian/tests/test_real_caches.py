"""The index, held against what Obsidian itself recorded of a real vault."""

import json
from collections import Counter

import pytest

import deskcheck
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.vault import read_vault

# The vault-wide counts were dumped a little before the vault was copied.
ADDED_SINCE = {
    "Manual Testing/Manually testing views.md",
    "Manual Testing/Nested Backlinks.md",
    "Manual Testing/Smoke test JS setting - should fail when disabled.md",
    "Manual Testing/Smoke test JS setting - should work when disabled.md",
}
EDITED_SINCE = {"How To/Find tasks in notes with particular tag.md"}


@pytest.fixture(scope="module")
def folder(samples):
    return samples / "notes/obsidian"


@pytest.fixture(scope="module")
def caches(folder):
    files = sorted((folder / "tasks-vault-cache").glob("*.json"))
    assert len(files) == 89
    return [json.loads(file.read_bytes()) for file in files]


def ours(note):
    return {
        "properties": note.properties,
        "tags": [f"#{tag}" for tag in note.tags],
        "headings": [(each.text, each.level, each.line) for each in note.headings],
        "links": sorted(
            (each.original, each.path + (each.subpath and "#") + each.subpath, each.embed, each.key)
            for each in note.links
        ),
        "blocks": sorted(block.id for block in note.blocks if block.id),
    }


def obsidians(dump):
    cache = dump["cachedMetadata"]
    return {
        "properties": cache.get("frontmatter") or {},
        "tags": dump["getAllTags"],
        "headings": [
            (each["heading"], each["level"], each["position"]["start"]["line"] + 1)
            for each in cache.get("headings", [])
        ],
        "links": sorted(
            (each["original"], each["link"], kind == "embeds", each.get("key"))
            for kind in ("links", "embeds", "frontmatterLinks")
            for each in cache.get(kind, [])
        ),
        "blocks": sorted(cache.get("blocks", {})),
    }


def test_each_notes_properties_tags_headings_links_and_block_ids_agree(caches):
    found = {each["filePath"]: ours(read_note(each["fileContents"].encode())) for each in caches}
    assert found == {each["filePath"]: obsidians(each) for each in caches}


def test_each_recorded_resolution_agrees(folder, caches):
    names = read_vault(folder / "tasks-vault").names
    recorded = {
        (link, each["filePath"]): path
        for each in caches
        for link, path in each["resolveLinkToPath"].items()
    }
    assert len(recorded) == 60
    assert recorded == {
        (link, source): names.resolve(link.partition("#")[0], source) for link, source in recorded
    }


def test_the_counts_of_resolved_and_unresolved_links_agree(folder):
    resolved, unresolved = (
        json.loads((folder / f"tasks-vault-cache/metadataCache/{name}Links.json").read_bytes())
        for name in ("resolved", "unresolved")
    )
    shown = deskcheck.view(folder / "tasks-vault")
    entries, notes = shown["notes"] | shown["canvases"], read_vault(folder / "tasks-vault").notes
    assert entries.keys() ^ resolved.keys() == ADDED_SINCE
    differing = set()
    for path in resolved:
        files = [link["file"] for link in entries[path]["links"]]
        pairs = zip(notes[path].links, files, strict=True) if path in notes else ()
        missing = Counter(link.path.removesuffix(".md") for link, file in pairs if not file)
        if (Counter(filter(None, files)), missing) != (resolved[path], unresolved[path]):
            differing.add(path)
    assert differing == EDITED_SINCE


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("wikilinks_exclude-code", []),
        ("md-links_extraction", []),
        ("wikilinks_extraction", ["A", "B", "C", "D", "E", "A"]),
        (
            "embedded-images_in-table",
            [
                *("Strategy 1", "test-image_1_before.png", "test-image_1_after.png"),
                *("Strategy 2", "test-image_2_before.png", "test-image_2_after.png"),
            ],
        ),
    ],
)
def test_the_links_of_awkward_notes(folder, name, paths):
    note = read_note((folder / f"edge-notes/{name}.md").read_bytes())
    assert [link.path for link in note.links] == paths


def test_only_invalid_frontmatter_is_a_fault(folder):
    notes = read_vault(folder / "edge-notes").notes
    assert {path for path, note in notes.items() if note.fault} == {"invalid-frontmatter_1.md"}


def test_real_canvases_are_read_whole(folder):
    files = sorted(folder.rglob("*.canvas"))
    assert len(files) == 8
    for file in files:
        stored, shown = json.loads(file.read_bytes()), deskcheck.view(file)
        for part in ("nodes", "edges"):
            assert [each["id"] for each in shown[part]] == [e["id"] for e in stored.get(part, [])]
