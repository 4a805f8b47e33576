from deskcheck_writer.readers import read_document
from fuzzing import Target, evidence, member

odt = Target(read_document, evidence("writer/move-delivery", "*/notice.odt"))

TARGETS = {
    "odt": odt,
    "odt-content": member(odt, "content.xml"),
    "odt-styles": member(odt, "styles.xml"),
}
