"""A task that is learnt from a few runs grades other runs rightly."""

import gzip
import io
import json
import shutil
import subprocess
from itertools import count

import msgspec
import pytest
from PIL import Image

import deskcheck
from deskcheck.testing import Attempt
from deskcheck_file_checks import learning
from deskcheck_file_checks.learning import diff
from deskcheck_file_checks.toml import table_lines


class Learnt:
    """A state is each file with its content, None if it is gone, or ... for a folder."""

    def __init__(self, folder, registry, start, rights, idle=(), wrongs=(), **options):
        self.folder, self.registry, self.start, self.numbers = folder, registry, start, count()
        idle, rights, wrongs = ([*map(self.lay, each)] for each in (idle, rights, wrongs))
        first = self.lay({})
        self.found = diff(first, *rights, idle=idle, wrong=wrongs, registry=registry, **options)
        lines = ["format = 2", 'instruction = "i"', f'start = "{first.name}"']
        for kind, ends in {"idle": idle, "right": rights, "wrong": wrongs}.items():
            for end in ends:
                lines += table_lines(f"[{kind}.{end.name}]", {"end": end.name})
        for name, tables in {"checks": self.found.checks, "ignore": self.found.ignores}.items():
            for table in msgspec.to_builtins(tables):
                lines += table_lines(f"[[{name}]]", table)
        lines += table_lines("[defaults]", self.found.defaults)
        self.file = folder / "task.toml"
        self.file.write_text("\n".join(lines), "utf-8")
        results = deskcheck.prove([str(self.file)], mutants=0, registry=registry)
        assert [(each.name, each.problem) for each in results if not each.ok] == []

    def lay(self, changes, home=None):
        home = home or self.folder / f"state-{next(self.numbers)}"
        home.mkdir()
        for name, content in (self.start | changes).items():
            if content is ...:
                (home / name).mkdir(parents=True)
            elif content is not None:
                (home / name).parent.mkdir(parents=True, exist_ok=True)
                (home / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return home

    def passes(self, changes):
        (folder := self.folder / f"attempt-{next(self.numbers)}").mkdir()
        run = Attempt(str(self.file), folder, os="linux", registry=self.registry)
        shutil.rmtree(run.home)
        self.lay(changes, run.home)
        verdict = run.grade()
        assert verdict.error is None
        return verdict.score == 1

    def grades(self, *, right=(), wrong=()):
        assert [each for each in right if not self.passes(each)] == []
        assert [each for each in wrong if self.passes(each)] == []


@pytest.fixture
def learn(tmp_path, registry):
    return lambda *states, **options: Learnt(tmp_path, registry, *states, **options)


def each(name, *contents):
    return [{name: content} for content in contents]


def drawing(sun='fill="yellow"', more="", sky='<rect id="sky" width="9" fill="blue"/>', view=1):
    editor = 'xmlns:s="http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd"'
    circle = f'<circle id="sun" r="5" {sun}/>' if sun else ""
    body = f'<s:namedview zoom="{view}"/><g id="layer">{sky}{circle}{more}</g>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {editor}>{body}</svg>'


def test_a_drawing_is_checked_by_its_look_and_the_apps_own_files_are_left_out(learn):
    noise = {".config/app/prefs.xml": '<p style="#ff0000"/>', ".cache/x": "1"}
    task = learn(
        {"a.svg": drawing()},
        [
            {"a.svg": drawing('fill="yellow" style="fill:#ff0000"', view=2)} | noise,
            {"a.svg": drawing('style="fill:#f00;fill-opacity:1"', view=3)} | noise,
        ],
    )
    assert task.found.said == ['a.svg, /children/[id=layer]/children/[id=sun]/fill: "#ff0000"']
    assert task.found.left_out == [".config/app/prefs.xml"]
    red = 'fill="red"'
    task.grades(
        right=each("a.svg", drawing(red), drawing('fill="rgb(255,0,0)" stroke-width="3"')),
        wrong=[
            *each("a.svg", drawing('fill="#fe0000"'), drawing(red, sky=""), "<svg/>", "", None),
            *each("a.svg", drawing(red + ' opacity="0"'), drawing(red, '<rect fill="#fff"/>')),
            {"a.svg": drawing(red, '<rect id="sky" width="9" fill="blue"/>', sky="")},
            {"a.svg": drawing(red), "copy.svg": drawing()},
        ],
    )


def test_a_new_shape_may_have_any_id_and_be_near_where_the_author_put_it(learn):
    def added(name, x, fill="red"):
        return drawing(more=f'<rect id="{name}" x="{x}" fill="{fill}"/>')

    task = learn({"a.svg": drawing()}, each("a.svg", added("rect1", 100), added("rect1", 104)))
    task.grades(
        right=each("a.svg", added("rect77", 98), added("b", 106)),
        wrong=each("a.svg", added("r", 120), added("r", 102, "blue"), added("r", '102" rx="3')),
    )


def test_a_new_shape_is_not_taken_for_a_deleted_one_in_its_place(learn):
    def swapped(name):
        return drawing(None, f'<rect id="{name}" x="3"/>')

    task = learn({"a.svg": drawing()}, each("a.svg", swapped("rect1"), swapped("rect2")))
    task.grades(right=each("a.svg", swapped("rect3")), wrong=each("a.svg", drawing(None)))


def test_a_new_id_for_the_same_shape_is_asked_for(learn):
    moon, star = (drawing().replace('"sun"', f'"{name}"') for name in ("moon", "star"))
    learn({"a.svg": drawing()}, each("a.svg", moon, moon)).grades(wrong=each("a.svg", star))


def test_an_order_is_learnt(learn):
    def stacked(order):
        return drawing(None, sky="".join(f'<rect id="{name}"/>' for name in order))

    task = learn({"a.svg": stacked("abcd")}, each("a.svg", stacked("bcda"), stacked("bcda")))
    task.grades(wrong=each("a.svg", *map(stacked, ["bcad", "cbda", "bcd", "bcdae"])))


def test_a_place_in_a_text_counts_only_if_the_runs_agree_on_it(learn):
    task = learn({"a": "x\ny\n"}, each("a", "x\ny\nz\n", "x\ny\nz"))
    task.grades(right=each("a", "x\r\ny\r\n\r\nz \r\n"), wrong=each("a", "z\nx\ny", "x\ny\nz\nz"))


def test_where_the_runs_differ_in_a_text_any_place_will_do(learn):
    task = learn({"a": "x\ny\nold\n"}, each("a", "x\ny\nz\n", "z\nx\ny"))
    task.grades(
        right=each("a", "x\nz\ny"),
        wrong=each("a", "y\nx\nz", "x\nz", "x\ny\nz\nz", "x\ny\nz\njunk", "x\ny\nz\nold"),
    )


def test_what_the_idle_save_writes_is_not_asked_for_and_stays_guarded(learn):
    def saved(wrap="false", font="Sans", width=800, tab=0):
        window = f"[window]\nwidth={width}\n[prefs]\npage={tab}"
        return {".config/app.ini": f"[view]\nwrap={wrap}\nfont={font}\n{window}"}

    task = learn({}, [saved("true", tab=1), saved("true", width=700, tab=2)], [saved()])
    assert task.found.said == ['.config/app.ini, /groups/view/wrap: "true"']
    task.grades(
        right=[saved("true", width=5, tab=9)], wrong=[{}, saved(), saved("true", font="Serif")]
    )


def test_a_wrong_run_brings_in_the_setting_that_tells_it_apart(learn):
    done = {"a": "y", ".app.json": '{"wrap": true}'}
    task = learn({"a": "x", ".app.json": '{"wrap": false}'}, [done, done], wrongs=[{"a": "y"}])
    assert (task.found.left_out, task.found.passing) == ([], [])
    task.grades(wrong=[{"a": "y"}, done | {"a": "x"}])


def test_a_wrong_run_that_is_like_the_right_ones_is_named(tmp_path, registry):
    for name, text in {"start": "x", "right": "y", "wrong": "y\n"}.items():
        (tmp_path / name).write_text(text)
    found = diff(tmp_path / "start", tmp_path / "right", wrong=[tmp_path / "wrong"])
    assert found.passing == [str(tmp_path / "wrong")]


def test_routes_that_share_nothing_are_each_allowed(learn):
    task = learn({"a.json": '{"k": 0}'}, each("a.json", '{"k": 0, "a": 1}', '{"k": 0, "b": 1}'))
    task.grades(wrong=each("a.json", '{"k": 0, "a": 2}', '{"k": 0, "a": 1, "b": 2}', '{"a": 1}'))


def test_a_file_is_moved_and_not_copied_emptied_or_put_in_two_places(learn):
    start = {"In/a.bin": b"\0a", "In/b.bin": b"\0b", "Out": ..., "Other": ..., "Old/c": "c"}
    moved = {"In/a.bin": None, "Out/a.bin": b"\0a", "Out": None, "Old/c": None, "New": ...}
    task = learn(start, [moved | {".local/share/Trash/files/Old/c": "c"}, moved])
    assert [check.kind for check in task.found.checks] == [
        *("file_absent", "folder_present", "file_absent", "file_present")
    ]
    faults = [
        *each("In/a.bin", b"\0a"),
        *each("Out/a.bin", b"\0b", b""),
        *each("In/b.bin", None),
        *each("Other", None),
        *each("Old", ...),
        *each("New", None),
        {"Other": None, "Other/a.bin": b"\0a"},
        {"New": None, "New/junk": ""},
        {"In/.a.bin": b"\0a"},
        {".a.bin": b"\0a"},
        {"In/a.bin.bak": b"\0a"},
        {"In/a.tmp": b"\0a"},
    ]
    task.grades(
        right=[moved | {"In/b.bin~": "backup", ".apprc": "", "In/.DS_Store": ""}],
        wrong=[moved | fault for fault in faults],
    )


def test_a_copy_saved_under_a_new_name_is_held_to_its_original(learn):
    red = 'fill="red"'
    task = learn({"a.svg": drawing()}, each("b.svg", drawing(red), drawing(red, view=2)))
    assert len(task.found.checks) == 2
    task.grades(
        wrong=[{"b.svg": drawing(red, sky="")}, {"b.svg": drawing(red), "a.svg": drawing(red)}]
    )


def test_a_cell_of_a_packed_sheet(learn):
    def sheet(cells, cursor=0):
        held = "".join(
            f'<Cell Row="{r}" Col="{c}">{v}</Cell>' for (r, c), v in sorted(cells.items())
        )
        return gzip.compress(f'<B><Cells>{held}</Cells><Selections at="{cursor}"/></B>'.encode())

    start = {(0, 0): "a", (0, 1): 1, (1, 0): "b", (1, 1): 1}
    done = start | {(1, 1): 5, (2, 0): "c"}
    task = learn(
        {"s": sheet(start)}, each("s", sheet(done, 1), sheet(done, 1)), each("s", sheet(start))
    )
    swapped = start | {(0, 1): 5, (2, 0): "c"}
    shifted = start | {(1, 1): 5, (2, 1): "c"}
    task.grades(
        right=each("s", sheet(done, 7)),
        wrong=each("s", *map(sheet, [swapped, shifted, done | {(3, 0): "c"}, done | {(0, 0): ""}])),
    )


def test_rows(learn, database):
    def rows(*held):
        table = "CREATE TABLE t (id INTEGER PRIMARY KEY, name, done, updated_at);"
        return {"a.db": database(table + "".join(f"INSERT INTO t VALUES {row};" for row in held))}

    a, b, c = (1, "a", 0, 5), (2, "b", 0, 5), (3, "c", 0, 5)
    ticked = (1, "a", 1, 9)
    task = learn(rows(a, b, c), [rows(ticked, c, (4, "d", 0, 6)), rows(ticked, c, (5, "d", 0, 7))])
    d = (9, "d", 0, 1)
    task.grades(
        right=[rows((1, "a", 1, 77), c, d)],
        wrong=[
            *(rows(a, c, d), rows(ticked, b, d), rows(ticked, c), rows(ticked, (3, "c", 1, 5), d)),
            *(rows(ticked, c, d, (10, "d", 0, 1)), rows(ticked, c, (9, "d", 1, 1))),
        ],
    )


def test_an_item_with_a_made_up_id_and_time(learn):
    def items(*new, first="tea"):
        return {"a.json": json.dumps([{"name": first, "n": 1}, *new])}

    def milk(time, **more):
        return {"name": "milk", "n": 2, "id": time % 97, "at": time, **more}

    task = learn(items(), [items(milk(1760000001)), items(milk(1760000002))])
    later = milk(1790000000)
    task.grades(
        right=[items(later)],
        wrong=[
            *(items(later, later), items(later | {"n": 3}), items(later | {"urgent": True})),
            *(items(later, first="junk"), {"a.json": json.dumps([later])}),
        ],
    )


def test_a_picture_is_its_pixels(learn):
    def picture(colour, **options):
        Image.new("RGB", (4, 4), colour).save(file := io.BytesIO(), "PNG", **options)
        return file.getvalue()

    task = learn(
        {"a.png": picture("red")}, each("a.png", picture("blue"), picture("blue", dpi=(9, 9)))
    )
    task.grades(
        right=each("a.png", picture("blue", compress_level=0)), wrong=each("a.png", picture("navy"))
    )


def test_a_new_file_that_cannot_be_read_is_said_to_be_unchecked(tmp_path, registry):
    for name in ("start", "a", "b"):
        (tmp_path / name).mkdir()
    for name in "ab":
        (tmp_path / name / "out.pdf").write_bytes(b"\0" + name.encode())
    found = diff(*(tmp_path / name for name in ("start", "a", "b")), registry=registry)
    assert ([check.kind for check in found.checks], found.unexplained) == (
        ["file_present"],
        ["out.pdf"],
    )


@pytest.mark.skipif(
    not shutil.which("glib-compile-schemas") or not shutil.which("dconf"), reason="needs dconf"
)
def test_a_gnome_setting_that_is_unset_counts_as_its_default(learn, tmp_path, monkeypatch):
    def settings(**keys):
        (folder := tmp_path / "keys").mkdir(exist_ok=True)
        (folder / "a").write_text("[org/ed]\n" + "".join(f"{k}={v}\n" for k, v in keys.items()))
        subprocess.run(["dconf", "compile", tmp_path / "db", folder], check=True)
        return {".config/dconf/user": (tmp_path / "db").read_bytes()}

    (schemas := tmp_path / "run/machine/usr/share/glib-2.0/schemas").mkdir(parents=True)
    keys = {"wrap": ("b", "false"), "tabs": ("i", 8), "on": ("as", "['a', 'b', 'c']")}
    keys |= {"tools": ("as", "['x', 'y']")}
    xml = (f'<key name="{k}" type="{t}"><default>{v}</default></key>' for k, (t, v) in keys.items())
    (schemas / "ed.gschema.xml").write_text(
        f'<schemalist><schema id="org.ed" path="/org/ed/">{"".join(xml)}</schema></schemalist>'
    )
    subprocess.run(["glib-compile-schemas", schemas], check=True)
    monkeypatch.setattr(learning, "SCHEMAS", schemas / "gschemas.compiled")
    done = {"wrap": "true", "on": ["c", "a"]}
    task = learn({}, [settings(**done), settings(**done, tabs=8)])
    assert [check.id for check in task.found.checks] == ["on", "wrap"]

    # The machine's schemas give the defaults of keys that the author never touched.
    run = Attempt(str(task.file), tmp_path / "run", os="linux", registry=task.registry)
    (run.home / ".config/dconf").mkdir(parents=True)
    for more, said in [
        ({"tabs": 8, "tools": ["y", "x"], "on": ["a", "c"]}, "nothing did"),
        ({"tabs": 4}, "/org/ed/tabs was 8, and is 4"),
        ({"tools": ["y"]}, '/org/ed/tools has lost "x"'),
        ({"on": ["a"]}, '/org/ed/on has lost "c"'),
    ]:
        ((name, data),) = settings(**done | more).items()
        (run.home / name).write_bytes(data)
        verdict = run.grade()
        assert (verdict.score, said in verdict.vetoes[0].observed) == (said == "nothing did", True)


def test_the_apps_own_files_do_not_stand_in_for_a_document_that_a_run_left_unsaved(
    tmp_path, registry
):
    for state, text in {"start": "old", "saved": "new", "unsaved": "old"}.items():
        (tmp_path / state).mkdir()
        (tmp_path / state / "a").write_text(text)
        (tmp_path / state / ".app.json").write_text(json.dumps({"tool": state != "start"}))
    found = diff(*(tmp_path / name for name in ("start", "saved", "unsaved")), registry=registry)
    assert (found.checks, found.empty) == ([], [str(tmp_path / "unsaved")])


def test_a_result_that_is_stored_in_two_ways_is_asked_for_in_either(learn):
    def book(name="old", cell="", text="", more=""):
        return {"b": f'<B name="{name}"><Style {cell}/><Cell {text}>x</Cell>{more}</B>'}

    stamp = "<MaxRow>{0}</MaxRow><date>2027-01-01T03:00:0{0}Z</date>".format
    rights = [
        book("new", cell='bold="1"', more=stamp(1)),
        book("new", text='bold="1"', more=stamp(2)),
    ]
    learn(book(), rights).grades(
        right=[book("new", text='bold="1"', more=stamp(9)), book("new", cell='bold="1"')],
        wrong=[book("new"), book(cell='bold="1"'), book("new", cell='bold="1"', text='bold="2"')],
    )


def test_what_one_right_run_also_did_to_a_document_is_allowed_and_no_more(learn):
    def book(**fields):
        return {"b.json": json.dumps({"n": 0, "cell": "shared"} | fields)}

    learn(book(), [book(n=1), book(n=1, cell="=A1")]).grades(
        wrong=[book(n=1, cell="junk"), book(cell="=A1")]
    )
