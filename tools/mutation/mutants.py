"""The mutants of a file: mutmut's changes to its logic, and none to its wording."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import libcst as cst
from libcst.helpers import get_full_name_for_node
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

# The operators left out reword a string or put None for a value, which mypy refuses.
LOGIC = {
    "assignment.augmented",
    "if_expression",
    "keyword",
    "match",
    "name",
    "number",
    "operator",
    "operator.unary",
    "string.method.swap",
}
COMBINERS = {"all_of", "mean_of", "pro_rata"}
WORDING = {"Absent", "Malformed", "Sighting", "Unavailable", "listed", "quoted"}


@dataclass(frozen=True)
class Mutant:
    """A file with one change.

    Attributes:
        path: The file.
        lines: Where the change is.
        key: Its file, its function and its changed line, which outlast edits elsewhere.
        source: The whole changed file.
    """

    path: Path
    lines: range
    key: str
    source: str


class _Changes(cst.CSTVisitor):
    METADATA_DEPENDENCIES = (PositionProvider,)

    def __init__(self) -> None:
        self.found: list[tuple[cst.CSTNode, cst.CSTNode, range, str]] = []
        self._scopes: list[cst.FunctionDef | cst.Lambda] = []
        self._wording: set[cst.CSTNode] = set()

    def on_visit(self, node: cst.CSTNode) -> bool:
        if node in self._wording or isinstance(node, cst.Annotation | cst.FormattedString):
            return False
        if isinstance(node, cst.FunctionDef | cst.Lambda):
            self._scopes.append(node)
            self._wording |= {node.params, *getattr(node, "decorators", ())}  # run only on import
        if isinstance(node, cst.Call):
            self._wording.update(_wording(node))
        if self._scopes:
            span = self.get_metadata(PositionProvider, node)
            name = getattr(getattr(self._scopes[0], "name", None), "value", "lambda")
            lines = range(span.start.line, span.end.line + 1)
            self.found += [(node, changed, lines, name) for changed in _changed(node)]
        return True

    def on_leave(self, original_node: cst.CSTNode) -> None:
        if self._scopes and self._scopes[-1] is original_node:
            self._scopes.pop()


def _wording(call: cst.Call) -> list[cst.Arg]:
    """Return the arguments that only say what was expected or observed, or where."""
    name = get_full_name_for_node(call)
    if name in WORDING:
        return list(call.args)
    places = [each for each in call.args if each.keyword and each.keyword.value == "where"]
    return places + [each for each in call.args[1:4] if name == "Outcome" and not each.keyword]


def _changed(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for kind, name, operator in mutation_operators:
        if not isinstance(node, kind):
            continue
        if name in LOGIC:
            yield from operator(node)
        elif name == "argument.removal" and get_full_name_for_node(node) in COMBINERS:
            yield from (each for each in operator(node) if len(each.args) < len(node.args))


def mutants_of(path: Path, package: Path) -> Iterator[Mutant]:
    """Yield the mutants of a file's functions."""
    source, changes, seen = path.read_text("utf-8"), _Changes(), Counter[str]()
    module = MetadataWrapper(cst.parse_module(source)).visit(changes)
    for node, changed, lines, function in changes.found:
        mutated = module.deep_replace(node, changed).code
        key = f"{path.relative_to(package).as_posix()} {function}: {_difference(source, mutated)}"
        seen[key] += 1
        yield Mutant(path, lines, key + f" ({seen[key]})" * (seen[key] > 1), mutated)


def _difference(old: str, new: str) -> str:
    before, after = old.splitlines(), new.splitlines()
    edits = (each for each in SequenceMatcher(None, before, after).get_opcodes())
    kind, start, _, first, last = next(each for each in edits if each[0] != "equal")
    if kind == "delete":
        return f"without {before[start].strip()}"
    return " ".join(line.strip() for line in after[first:last])
