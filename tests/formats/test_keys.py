import pytest

from sci0.formats.keys import key_code, key_name


@pytest.mark.parametrize("name", ["PageUp", "PageDown", "Ctrl+PageUp", "Shift+Tab", "Alt+F4", "Enter"])
def test_a_key_is_named_as_the_docs_spell_it(name):
    assert key_name(key_code(name)) == name
