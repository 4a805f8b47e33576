import pytest

from deskcheck import Unavailable
from deskcheck_opencomputer.expressions import holds

RESULT = {"text": " Sum ", "none": None, "rows": [[1, "a"], [], [2.5]], "items": [{"n": 1}, {}]}


@pytest.mark.parametrize(
    "expression",
    [
        "result['text'].strip().upper() == 'SUM'",
        "result.get('none').upper() == ''",
        "result['absent'] == 1",
        "result.get('none') > 1",
        "result['rows']",
        "abs((result.get('none') or 0) - (-0.001)) < 0.01",
        "any(item['n'] == 1 for item in result['items'])",
        "all(item['n'] == 1 for item in result['items'])",
        "any([item['n'] == 1 for item in result['items']])",
        "next((item for item in result['items'] if item), {}).get('n') == True",
        "next(row for row in result['rows'] if row == 3)",
        "any(v == 2.5 for row in result['rows'] if row for v in row if isinstance(v, float))",
        "any(all(v != 1 for v in row) and len(row) > 0 for row in result['rows'])",
    ],
)
def test_an_expression_holds_just_when_python_says_so(expression):
    try:
        wanted = bool(eval(expression, {}, {"result": RESULT}))
    except (AttributeError, KeyError, StopIteration, TypeError):
        wanted = False
    assert holds(expression, RESULT) is wanted


@pytest.mark.parametrize(
    "expression",
    [
        "__import__('os')",
        "True or open('marked')",
        "False and result.__class__",
        "'{0.__class__}'.format(result)",
        "(lambda: 1)()",
        "any(word in result['text'] for word in ['Sum'])",
        "9 ** 9 ** 9",
        "result = 1",
    ],
)
def test_what_cannot_be_evaluated_as_they_would_is_untold(expression):
    with pytest.raises(Unavailable, match="expression"):
        holds(expression, RESULT)
