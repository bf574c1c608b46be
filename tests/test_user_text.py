from hypothesis import given
from hypothesis import strategies as st

from clfbench.user_text import inert, original


@given(st.text("'=+-@ 1a(", max_size=5))
def test_a_stored_name_comes_back_as_it_was(text):
    assert original(inert(text)) == text
