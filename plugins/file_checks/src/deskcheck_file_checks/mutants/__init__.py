"""Small changes to a file, for `prove` to see which a task lets pass. This is its `mutator`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from deskcheck import BadEvidence, Dice, Registry
from deskcheck_file_checks.changes import changes
from deskcheck_file_checks.changes.names import is_id
from deskcheck_file_checks.changes.noise import is_noisy_file
from deskcheck_file_checks.learning.states import State
from deskcheck_file_checks.mutants.formats import Mutation, mutations

_MOST_FOUND = 5_000
_MOST_TRIED = 200


def mutate(
    path: str, before: bytes | None, after: bytes, dice: Dice, registry: Registry
) -> Iterator[tuple[str, bytes]]:
    """Yield versions of a file with one change each, and what it is.

    They take turns: a value changed, a part removed and junk added, in what the work wrote and in
    what it left. One to noise or an id, or that the file's typed model does not show, is skipped.
    """
    if is_noisy_file(path):
        return
    old = {each.what for each in _found(before or b"")}
    queues = defaultdict[tuple[bool, str], list[Mutation]](list)
    for each in _found(after):
        queues[each.what in old, each.kind].append(each)
    rounds = zip_longest(*(dice.shuffled(queues[key]) for key in sorted(queues)))
    with TemporaryDirectory(prefix="deskcheck-") as scratch:

        def state(folder: str, data: bytes) -> State:
            (place := Path(scratch, folder, PurePosixPath(path).name)).parent.mkdir(exist_ok=True)
            place.write_bytes(data)
            return State({path: place}, registry)

        right = state("right", after)
        view = right.view_of(path) if queues else None
        for mutation in islice(filter(None, chain.from_iterable(rounds)), _MOST_TRIED):
            with suppress(BadEvidence):  # then it is no small change
                mutant = state("mutant", data := mutation.make())(path, view)
                found = changes(right(path, view), mutant, by_lines=False, loosely=True)
                if not all(is_id(str(change.path[-1].key)) for change in found):
                    yield mutation.what, data


def _found(data: bytes) -> list[Mutation]:
    with suppress(BadEvidence):
        return list(islice(mutations(data), _MOST_FOUND))
    return []
