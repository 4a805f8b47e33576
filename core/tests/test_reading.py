import gzip
import io
import plistlib
import sqlite3
import zipfile
from contextlib import closing

import pytest

from deskcheck import Dice, Malformed, OverLimit, limits, reading
from deskcheck.text import plain, quoted


def zipped(members, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(
    "read",
    [
        reading.Archive,
        reading.parse_xml,
        reading.parse_json,
        reading.parse_plist,
        reading.gunzip,
        reading.open_picture,
    ],
)
def test_junk_is_malformed(read):
    with pytest.raises(Malformed):
        read(b"\x00junk")


def test_what_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_SIZE", limits.Limit(1000, "bytes"))
    with pytest.raises(OverLimit):
        reading.Archive(zipped({"a": bytes(600), "b": bytes(600)}))
    with pytest.raises(OverLimit):
        reading.gunzip(gzip.compress(bytes(1001)), limits.UNPACKED_SIZE)
    assert reading.gunzip(gzip.compress(bytes(1000)), limits.UNPACKED_SIZE) == bytes(1000)


def test_joined_gzip_streams_are_one_and_a_cut_one_is_malformed():
    assert reading.gunzip(gzip.compress(b"a") + gzip.compress(b"b") + bytes(4)) == b"ab"
    with pytest.raises(Malformed, match="cut short"):
        reading.gunzip(gzip.compress(b"a")[:-1])


def test_a_backslash_in_a_members_name_is_a_slash():
    archive = reading.Archive(zipped({"xl\\": "", "xl\\book.xml": "y"}))
    assert (list(archive), archive.read("xl/book.xml")) == (["xl/book.xml"], b"y")


def test_a_member_with_no_name_does_no_harm():
    data = zipped({"q" * 9: "x", "a": "y"}).replace(b"q" * 9, bytes(9))
    assert reading.Archive(data).read("a") == b"y"


def test_a_number_that_could_not_be_printed_or_divided_is_malformed():
    with pytest.raises(Malformed, match="too large"):
        reading.parse_plist(b"<plist><integer>0x%s</integer></plist>" % (b"f" * 5_000))


def test_a_list_that_holds_itself_is_over_the_limit():
    endless = []
    endless.append(endless)
    with pytest.raises(OverLimit, match="64 levels"):
        reading.bounded(endless, "it")


def test_a_compression_that_cannot_be_bounded_is_refused():
    with pytest.raises(Malformed, match="other than deflate"):
        reading.Archive(zipped({"a": "x"}, zipfile.ZIP_BZIP2))


def test_xml_entities_are_refused():
    with pytest.raises(Malformed, match="entities"):
        reading.parse_xml(b'<!DOCTYPE a [<!ENTITY e "text">]><a>&e;</a>')


@pytest.mark.parametrize("depth", [66, 100_000])
def test_deep_nesting_is_over_the_limit(depth):
    with pytest.raises(OverLimit, match="64 levels"):
        reading.parse_json(b"[" * depth + b"]" * depth)
    with pytest.raises(OverLimit, match="64 levels"):
        reading.parse_plist(b"<plist>" + b"<array>" * depth + b"</array>" * depth + b"</plist>")


def test_nesting_up_to_the_limit_is_read():
    assert str(reading.parse_json(b"[" * 64 + b"1" + b"]" * 64)).strip("[]") == "1"


@pytest.mark.parametrize(("levels", "leaf"), [(9, 0), (5, "x" * 10_000)], ids=["values", "text"])
def test_shared_parts_count_as_often_as_they_are_used(levels, leaf):
    for _ in range(levels):
        leaf = [leaf] * 10
    data = plistlib.dumps(leaf, fmt=plistlib.FMT_BINARY)
    with pytest.raises(OverLimit):
        reading.parse_plist(data)


@pytest.mark.parametrize("side", [7_000, 60_000])
def test_a_huge_picture_is_refused_before_it_is_decoded(side):
    gif = b"GIF89a" + side.to_bytes(2, "little") * 2 + b"\0\0\0,\0\0\0\0\1\0\1\0\0\2\0;"
    with pytest.raises(OverLimit, match="40,000,000 pixels"):
        reading.open_picture(gif)


def test_xml_of_too_many_elements_is_refused_before_its_tree_is_built():
    with pytest.raises(OverLimit, match="elements and attributes"):
        reading.parse_xml(b"<r>" + b"<a/>" * 2_000_000 + b"</r>")


def test_deep_xml_is_malformed():
    with pytest.raises(Malformed):
        reading.parse_xml(b"<a>" * 5_000 + b"</a>" * 5_000)


ENDLESS = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT x FROM n"
MANY = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n LIMIT 300) SELECT x FROM n"


def queried(tmp_path, schema, query):
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.executescript(schema)
    with reading.open_sqlite(tmp_path / "db") as database:
        return database.execute(query).fetchall()


@pytest.mark.parametrize(
    "schema",
    [
        f"CREATE VIEW Notes AS {ENDLESS}",
        "CREATE VIEW notes AS SELECT zeroblob(9) x",
        "CREATE TABLE Notes (a, x/**/AS/**/(zeroblob(9)))",
    ],
)
def test_sql_that_the_database_holds_is_not_run(tmp_path, schema):
    with pytest.raises(Malformed, match="a view or a computed column"):
        queried(tmp_path, schema, "SELECT x FROM notes")


def test_stored_data_is_read_beside_a_view_and_a_computed_column(tmp_path):
    schema = f"CREATE VIEW v AS {ENDLESS}; CREATE TABLE t (a, b AS (a)); INSERT INTO t VALUES (7)"
    assert queried(tmp_path, schema, "SELECT a FROM t") == [(7,)]


def test_a_row_that_claims_gigabytes_is_malformed(tmp_path):
    queried(tmp_path, "CREATE TABLE t (a)", "SELECT 1")
    data = (tmp_path / "db").read_bytes()
    start = int.from_bytes(data[108:110])  # the schema's row, which begins with its length
    damaged = data[:start] + b"\x8f\xff\xff\xff\x6c\x01\x49" + data[start + 7 :]
    with pytest.raises(Malformed, match=r"damaged|malformed"), reading.open_sqlite({"": damaged}):
        pass


def test_an_endless_query_is_over_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "STEPS", limits.Limit(100_000, "steps"))
    with pytest.raises(OverLimit, match="steps"):
        queried(tmp_path, "CREATE TABLE t (a)", f"SELECT count(*) FROM ({ENDLESS})")


def test_a_small_database_cannot_give_huge_results(tmp_path):
    schema = f"CREATE TABLE t AS {MANY}; ALTER TABLE t ADD long DEFAULT '{'a' * 950_000}'"
    with pytest.raises(OverLimit, match="256 MiB"):
        queried(tmp_path, schema, "SELECT long FROM t")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_as_editors_save_it(encoding, caplog):
    for text in ("", "£5", "µ", '<?xml version="1.0" encoding="koi8-r"?>é'):
        assert reading.decode_text(text.encode(encoding)) == text
    assert caplog.messages == []
    assert reading.decode_text("café €\r\nb\rc".encode(encoding)) == "café €\nb\nc"


def test_plain_text_undoes_typography_and_keeps_case():
    assert plain(" It’s\xa0 “Cafe\u0301”\u200b – −1…\n") == 'It\'s "Café" - -1...'
    assert quoted("a\nbcdef", most=4) == '"a\\nb…"'


def test_dice_follow_sha256_and_so_are_the_same_everywhere():
    # printf 'toy/1/0' | sha256sum
    assert Dice("toy", 1).integer(0, 0xFFFF) == 0xAEA2
