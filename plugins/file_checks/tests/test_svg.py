"""Drawings that look alike have one model, and those that differ do not."""

import pytest

from deskcheck import BadEvidence
from deskcheck_file_checks.readers.svg import read_svg

GRADIENT = '<defs><linearGradient id="{0}"><stop stop-color="{1}"/></linearGradient></defs>'
FILLED = GRADIENT + '<rect fill="url(#{0})"/>'


def model(body):
    return read_svg(f'<svg xmlns="http://www.w3.org/2000/svg">{body}</svg>'.encode())


def test_a_shape_has_what_it_inherits_less_the_defaults():
    group = '<g stroke="Navy" opacity=".5" font-size="9"><rect id="a" x="0" width="2.00049px"/></g>'
    shape = {"kind": "rect", "fill": "#000000", "stroke": "#000080", "id": "a", "width": 2}
    assert model(group)["children"] == [{"kind": "g", "opacity": 0.5, "children": [shape]}]


@pytest.mark.parametrize(
    ("one", "other", "is_alike"),
    [
        ('<rect fill="red"/>', '<rect fill="blue" style="fill: #F00; fill-opacity: 1"/>', True),
        ('<g fill="red"><rect/></g>', '<g><rect fill="red"/></g>', True),
        ('<path d="M0,0 1.50-2z"/>', '<path d="M 0 0 1.5 -2 z"/>', True),
        (
            '<text fill="red">ab</text>',
            '<text><tspan fill="red">a<tspan>b</tspan></tspan></text>',
            True,
        ),
        (FILLED.format("a", "red"), FILLED.format("b", "#f00"), True),
        (FILLED.format("a", "red"), FILLED.format("a", "blue"), False),
        ("<text>ab</text>", '<text>a<tspan font-weight="bold">b</tspan></text>', False),
        ("<rect/>", '<rect display="none"/>', False),
        ("<rect/>", '<rect fill="rgba(0,0,0,0.5)"/>', False),
        ("<rect/>", "<style>rect { fill: red }</style><rect/>", False),
    ],
)
def test_two_drawings(one, other, is_alike):
    assert (model(one) == model(other)) == is_alike


def test_a_drawing_that_refers_to_itself_is_refused():
    with pytest.raises(BadEvidence, match="over the limit"):
        model('<g id="a"><use href="#a"/></g>')
