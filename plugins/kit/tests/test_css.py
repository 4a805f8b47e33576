import pytest

from deskcheck_kit.css import declarations


@pytest.mark.parametrize("ending", ["", "!important", " ! important ", " !IMPORTANT"])
def test_a_value_is_the_same_however_it_is_made_important(ending):
    assert declarations(f"color: white{ending}; top:0") == {"color": "white", "top": "0"}
