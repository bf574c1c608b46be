import pytest
from hypothesis import given
from hypothesis import strategies as st

from clfbench.user_text import inert, original, printable


@given(st.text("'=+-@ 1a(", max_size=5))
def test_a_stored_name_comes_back_as_it_was(text):
    assert original(inert(text)) == text


@pytest.mark.parametrize("code", [*range(0x202A, 0x202F), *range(0x2066, 0x206A)], ids=hex)
def test_a_code_that_overrides_the_direction_of_text_is_made_visible(code):
    assert printable(f"שם{chr(code)}b") == f"שם\\u{code:04x}b"
