"""Text that was pasted from a word processor shows as the nearest characters that the fonts have."""

import pytest

from tests.support import DEMO, ROOM, logged, play

PASTED = "\u201cWait\u2014it\u2019s\u2026 \u2018S\u00e3o\u2019 5\u20136\u201d"
PLAIN = "\\\"Wait-it's... 'Sao' 5-6\\\""


@pytest.mark.parametrize(
    "call",
    [
        '(Print "{0}" #title "{0}" #button "{0}" 1 #dispose)',
        '(Display "{0}" dsCOORD 10 10)',
        '(AddMenu) (DrawStatus "{0}")',
        '(Type "{0}") (Print "Name?" #edit name 40) (Display name)',
    ],
)
def test_pasted_punctuation_is_drawn_as_plain(call):
    pasted, plain, empty = (play(ROOM + call.format(text), DEMO).screen for text in (PASTED, PLAIN, ""))
    assert (pasted == plain).all() and (pasted != empty).any()


def test_a_log_keeps_the_text_as_it_was_written():
    assert logged(f'(Log "{PASTED}" (StrContains "{PLAIN}" "it\u2019s"))') == [PASTED, 1]
