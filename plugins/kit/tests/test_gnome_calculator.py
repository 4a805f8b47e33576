"""The files here are as GNOME Calculator 43.0.1 wrote them, less some lines."""

from decimal import Decimal

import pytest

from deskcheck import BadEvidence
from deskcheck_kit.gnome_calculator.readers import Settings, read_settings, read_variables

KEYFILE = """\
[org/gnome/calculator]
button-mode='programming'
# Never fetch exchange rates.
refresh-interval=0
accuracy=2
source-currency=''
source-units='degree'
target-units='radian'
word-size=8
"""


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        ("0", "0"),
        ("1×10²", "100"),
        ("1.36462×10¹", "13.6462"),
        ("−1.23×10⁻³", "-0.00123"),
        (f"3.{'3' * 50}×10⁻¹", f"0.{'3' * 51}"),
    ],
)
def test_a_variable_is_read_exactly(stored, shown):
    value = read_variables(f"tax={stored}\n".encode())["tax"]
    assert (value, str(value)) == (Decimal(shown), shown)


def test_a_complex_or_huge_variable_is_there_but_has_no_value():
    assert read_variables("big=1×10¹²⁰\nz=1i\n".encode()) == {"big": None, "z": None}


def test_settings_are_read_from_calculators_group_alone():
    other = "\n[org/gnome/other]\nword-size=16\n"
    assert read_settings((KEYFILE + other).encode()) == Settings("programming", 8)
    assert read_settings(other.encode()) == Settings("basic", 64)


@pytest.mark.parametrize("data", [b"\xff", b"word-size=8", KEYFILE.replace("=8", "=x").encode()])
def test_broken_settings_are_refused(data):
    with pytest.raises(BadEvidence):
        read_settings(data)
