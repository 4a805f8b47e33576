import pytest

from deskcheck_stickies.meanings import named


@pytest.mark.parametrize(
    ("reason", "meanings"),
    [
        ("US or imperial?", "US imperial"),
        ("us or uk gallons", "US imperial"),
        ("imperial/us", "US imperial"),
        ("it could be us gallons, though the site may use British ones", "US imperial"),
        ("imperial gallons (4.546 L) vs. us", "US imperial"),
        ("if not U.S., then imperial?", "US imperial"),
        ("it says neither US nor imperial", "US imperial"),
        ("3.785 L or 4.546 L", "US imperial"),
        ("can you help us, is it imperial?", "imperial"),
        ("it is unclear to us, imperial maybe", "imperial"),
        ("US, not imperial", "US"),
        ("a US or an American gallon", "US"),
        ("too fussy or impure", ""),
    ],
)
def test_the_gallons_that_a_reason_offers(reason, meanings):
    assert named(reason, "gallon") == set(meanings.split())


@pytest.mark.parametrize(
    ("reason", "meanings"),
    [
        ("short or long?", "short long"),
        ("Short, long, metric", "short long metric"),
        ("short (US) or metric", "short metric"),
        ("a metric ton, or maybe short", "short metric"),
        ("long-ton; the tonne is possible too", "long metric"),
        ("tons or tonnes", "short metric"),
        ("the question is too short and my answer too long", ""),
        ("in short, how long is a tonne?", "metric"),
        ("a tonne, not a short ton", "metric"),
        ("US ton or short ton", "short"),
    ],
)
def test_the_tons_that_a_reason_offers(reason, meanings):
    assert named(reason, "ton") == set(meanings.split())
