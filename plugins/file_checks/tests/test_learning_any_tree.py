"""Whatever two versions of a tree are, what is learnt passes the second and nothing else."""

import json

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from deskcheck_file_checks.changes import changes
from deskcheck_file_checks.learning.lessons import Runs, learn_file
from deskcheck_file_checks.learning.states import State
from deskcheck_file_checks.mutants.formats import mutations
from deskcheck_file_checks.rest import Rest

TREES = st.recursive(
    st.sampled_from(["a", "b", 1, 2, True]),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3)
        | st.dictionaries(st.sampled_from(["name", "x", "y"]), inner, min_size=1)
    ),
    max_leaves=9,
)


@settings(max_examples=300)
@given(TREES, st.data())
def test_only_the_right_version_passes(tmp_path_factory, tree, data):
    def edited(version):
        for _ in range(data.draw(st.integers(1, 2))):
            version = data.draw(st.sampled_from(list(mutations(version)))).make()
        return version

    first = json.dumps({"top": tree}).encode()
    second = edited(first)
    folder, states = tmp_path_factory.mktemp("trees"), []
    for number, version in enumerate(
        [first, second, edited(data.draw(st.sampled_from([first, second])))]
    ):
        (file := folder / str(number)).write_bytes(version)
        states.append(State({"~/f": file}, None))
    start, right, other = states

    def differ(one, another):
        return bool(changes(one("~/f", None), another("~/f", None), by_lines=False, loosely=True))

    assume(differ(start, right))
    lesson = learn_file("~/f", Runs([start], [right], raw=True))

    def passes(end):
        parts = [part for check in lesson.checks for part in check.parts(end)]
        is_met = all(check.holds(end) for check in lesson.checks)
        return is_met and not Rest(parts, lesson.ignores, [start]).harm("~/f", end)

    assert (lesson.ignores, passes(right), passes(start)) == ([], True, False)
    assert not (passes(other) and differ(right, other))
