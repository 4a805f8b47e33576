"""An equation as one line of text, such as `(a+b)/2`, from Word's OMML or from MathML."""

from __future__ import annotations

from lxml.etree import _Element

# What stands between the parts of a structure, by its name in either language.
_SIGNS = {
    **dict.fromkeys(("f", "mfrac"), "/"),
    **dict.fromkeys(("sSup", "limUpp", "msup", "mover"), "^"),
    **dict.fromkeys(("sSub", "limLow", "msub", "munder"), "_"),
    **dict.fromkeys(("sSubSup", "msubsup", "munderover"), "_^"),
}
_ROWS = {"m": "; ", "eqArr": "; ", "mtable": "; ", "mr": ", ", "mtr": ", "}
_TEXTS = {"t", "mi", "mn", "mo", "ms", "mtext"}
_UNSEEN = {"del", "annotation", "annotation-xml", "mphantom"}


def spelt(element: _Element) -> str:
    """Write out an equation, or a part of one."""
    if (name := _name(element)) in _TEXTS:
        return element.text or ""
    parts = [spelt(e) for e in element if _name(e) not in _UNSEEN and not _name(e).endswith("Pr")]
    match name, parts:
        case _, [base, *rest] if name in _SIGNS:
            return _grouped(base) + _joined(_SIGNS[name], rest)
        case "nary", [*bounds, term]:
            sign = _setting(element, "chr", "\u222b")
            return f"{sign}{_joined('_^', bounds)} {term}"
        case ("rad", [*degree, base]) | ("mroot", [base, *degree]):
            return f"{''.join(degree)}\u221a{_grouped(base)}"
        case "msqrt", _:
            return f"\u221a{_grouped(''.join(parts))}"
        case "d", _:
            inside = _setting(element, "sepChr", "|").join(parts)
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
    return _ROWS.get(name, "").join(parts)


def _joined(signs: str, parts: list[str]) -> str:
    return "".join(sign + _grouped(part) for sign, part in zip(signs, parts, strict=False) if part)


def _grouped(text: str) -> str:
    is_whole = len(text) < 2 or text.isalnum() or (text.rfind("("), text[-1]) == (0, ")")
    return text if is_whole else f"({text})"


def _setting(element: _Element, name: str, default: str) -> str:
    found = element.find(f"{{*}}{_name(element)}Pr/{{*}}{name}")
    return default if found is None else str(next(iter(found.values()), ""))[:1]


def _name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]
