import io

from PIL import Image

from deskcheck import BadEvidence, GraderError
from deskcheck_onenote.drafts import document
from deskcheck_onenote.readers.content import read_content
from deskcheck_onenote.readers.notebook import READER
from deskcheck_onenote.readers.pictures import read_likeness
from fuzzing import Target, as_text, evidence

PAGE = document(
    "Plan",
    '<div style="position:absolute;left:48px;top:120px"><p data-tag="to-do, important">A<br/>B</p>'
    '<ul><li><span data-tag="to-do:completed">C</span></li></ul>'
    '<table><tr><td>D</td></tr></table><img src="/resources/0-1/$value" alt="E"/></div>',
)
TAGS = ("div", "table", "tr", "td", "li", "ol", "title", "head", "body", "script", "iframe")


def pictures():
    for kind, mode in (("PNG", "P"), ("PNG", "LA"), ("JPEG", "CMYK"), ("GIF", "L"), ("TIFF", "F")):
        file = io.BytesIO()
        Image.new(mode, (4, 3)).save(file, kind)
        yield file.getvalue()


TARGETS = {
    # Graph chooses the shape of its replies, so one that is not understood is the grader's error.
    "replies": Target(
        READER.replay,
        evidence("onenote/tag-meetings", "onenote"),
        refusals=(BadEvidence, GraderError),
    ),
    "page": Target(
        as_text(read_content),
        lambda: [PAGE.encode()],
        [f"<{slash}{tag}>".encode() for tag in TAGS for slash in ("", "/")],
    ),
    "picture": Target(read_likeness, pictures),
}
