import io
import zipfile

from deskcheck_kit.archives import pack, unpack


def test_members_come_back_undated_and_a_mimetype_is_not_compressed():
    members = {"mimetype": b"text/plain", "content.xml": b"<a/>"}
    assert unpack(pack(members)) == members
    entries = zipfile.ZipFile(io.BytesIO(pack(members))).infolist()
    assert [each.compress_type for each in entries] == [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]
    assert {each.date_time for each in entries} == {(1980, 1, 1, 0, 0, 0)}
