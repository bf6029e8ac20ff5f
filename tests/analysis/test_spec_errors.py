"""These tests check the explanations of Said specs that the interpreter refuses."""

import pytest

from sci0.analysis.spec_errors import explain_spec_error
from sci0.formats.said import build_spec, spec_text, spec_tokens
from sci0.kernel.parser.specs import compile_spec

GROUPS = {"look": 1, "door": 2, "key": 3}
NAMES = {group: word for word, group in GROUPS.items()}


@pytest.mark.parametrize(
    ("spec", "problem", "corrected"),
    [
        ("", "empty", None),
        ("look&door", "the sign &", None),
        ("look[/door", "[ is never closed", None),
        ("look/door)", ") closes a bracket that is not open", None),
        ("look door", "no sign before it", None),
        ("look>/door", "> stands in the middle", "look/door>"),
        ("look/door,", "no word follows a , sign", "look/door"),
        ("look</door", "no word follows a < sign", "look/door"),
        ("look/,door", "comma has no word before it", "look/door"),
        ("look/door[]", "brackets is empty", "look/door"),
        ("look/door/key/key", "more than two slashes", None),
        ("[//key]", "holds two slashes", "/[/key]"),
        ("(look/door),key", "inside round brackets", None),
        (">", "not in an order", None),
    ],
)
def test_a_refused_spec_is_explained_and_its_correction_is_accepted(spec, problem, corrected):
    tokens = spec_tokens(spec, GROUPS)
    assert compile_spec(build_spec(tokens)).refusal
    error = explain_spec_error(tokens)
    assert problem in error.problem
    assert (error.corrected and spec_text(error.corrected, NAMES)) == corrected
    if corrected:
        assert not compile_spec(build_spec(error.corrected)).refusal
