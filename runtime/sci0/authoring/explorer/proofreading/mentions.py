"""This module finds the things that an English description mentions, such as "a mossy stone wall".

A game's vocabulary cannot say which words are nouns, since the very words that it lacks are wanted. So a thing is
found by its place in the sentence: it is the last word of a phrase that begins with an article. The rules would sooner
miss a thing than list a word that nobody would look at.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from sci0.formats.vocab import WordClass
from sci0.kernel.parser.lexicon import Lexicon


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_ARTICLES = _words("a an the some several two three four five six")
# These words end a phrase.
_LINKS = _words("""
    about above across after against ahead along alongside also amid among and are around as at atop away be because
    been before behind below beneath beside besides between beyond but by can could did do does down due during each for
    from had has have he her here his if in inside into is it its just like may might must near nearby next nor now of
    off on once only onto or out outside over overhead past she should since so still than that their then there these
    they this those though through throughout to too toward towards under underneath until up upon was we were when
    where which while who whose will with within without would yet you your
""")
_VERBS = _words("""
    appear appears block blocks come comes cover covers fill fills flows go goes grow grows hang hangs hold holds lay
    lays lead leads lean leans lie lies look looks loom looms make makes reads rests rise rises run runs says seem seems
    sit sits stand stands
""")  # These end a phrase too, once it has a word.
# After one of these, a phrase names something that is absent, or only a likeness.
_DENIALS = _words("no not nor never without like than if perhaps maybe")
# These nouns are places, amounts, times and notions. A player does not expect "look" to know them.
_NO_THINGS = _words("""
    abundance age air amount area aroma array assortment atmosphere attempt back base beauty bend best bit blend bottom
    breeze bunch calm case center centre chance charm chill choice chorus citizen cluster cold collection color colour
    corner countryside couple course danger dark darkness day daytime deal depth design din direction display distance
    dozen draft draught dread east echo edge effect end event expanse fact family feel feeling few first foot force form
    front future glimpse gloom glow group gust half handful heart heat height hint hope hour idea journey kind lack land
    last left length level life light local look lot manner mass matter middle mind minute mixture moment mood moonlight
    most multitude myriad name need night nightmare noise north northeast northwest number odor odour one order other
    pair paradise part past peace person piece pile place plenty point purpose quiet reason region remainder rest right
    room row same scene scent second sense series set shadow shape side sight site size smell sort sound south southeast
    southwest space spot state stench story style sunlight surface terrain thing thought time top touch trace type use
    variety view warfare warmth way weather west while whisper whole wind work world year
""")
_ENDINGS_OF_NO_THINGS = ("ness", "tion", "sion", "ity", "ence", "ism", "ly", "ous", "ful", "less", "est", "ive", "ed")
_PARTICIPLES = _words("broken fallen forgotten frozen hidden overgrown rotten sunken torn worn")
_THINGS_IN_ING = _words("""
    awning building carving ceiling clearing clothing drawing dwelling engraving king landing opening painting railing
    ring spring string swing wing
""")
_SAYS_IT_IS_NOT_HERE = re.compile(r"\b(towards?|(way|path|road|trail|lead\w*|go\w*)( \w+)? (in)?to|as|be|been)$")
_LONGEST_PHRASE = 3  # words after the article
_SHORTEST_NOUN = 3  # letters
_TOKEN = re.compile(r"[A-Za-z]+(?:['-][A-Za-z]+)*|\S")
_QUOTATION = re.compile(r'"[^"]*"')  # What somebody says, or what a sign reads, is not about the room.


class Mention(NamedTuple):
    """A mention is a phrase that names a thing."""

    noun: str  # in lower case
    modifier: str  # the word before the noun, or "" if that is the article


def mentions(text: str, lexicon: Lexicon) -> Iterator[Mention]:
    """This function yields the things that a text mentions, in order."""
    tokens = _TOKEN.findall(_QUOTATION.sub(".", text))
    for index, token in enumerate(tokens):
        if token.lower() in _ARTICLES and not _is_denied(tokens[:index]):
            phrase = _phrase(tokens[index + 1 :], lexicon)
            if phrase and phrase[0] != "bit" and _is_a_thing(phrase[-1], lexicon):  # as in "a bit wet"
                yield Mention(phrase[-1], phrase[-2] if len(phrase) > 1 else "")


def _is_denied(earlier: list[str]) -> bool:
    """This function says whether the tokens before a phrase show that its thing is not here, as "no" or "way to" do."""
    if _SAYS_IT_IS_NOT_HERE.search(" ".join(earlier[-3:]).lower()):
        return True
    for token in reversed(earlier):
        if token.lower() in _DENIALS or token.endswith("n't"):
            return True
        if not token[0].isalpha():
            break
    return False


def _phrase(tokens: list[str], lexicon: Lexicon) -> list[str]:
    """This function returns the words after an article as far as their noun, or none if it cannot tell how far."""
    phrase: list[str] = []
    for token, following in pairwise([*tokens, "."]):
        if token.lower() in _LINKS or token.lower() in _ARTICLES or not token[0].isalpha():
            is_list_of_adjectives = token in (",", "and") and len(phrase) == 1 and not _is_noun(phrase[0], lexicon)
            return [] if is_list_of_adjectives or len(phrase) > _LONGEST_PHRASE else phrase
        if phrase and _is_verb(token, phrase[-1], following, lexicon):
            if _classes(phrase[-1], lexicon) & WordClass.ADJECTIVE:  # The word may be a noun after all.
                return []
            break
        phrase.append(token)
    return phrase if len(phrase) <= _LONGEST_PHRASE else []


def _is_verb(word: str, previous: str, following: str, lexicon: Lexicon) -> bool:
    """This function guesses whether a word is the verb after a noun, as in "a well stands" or "the trees sway"."""
    if _is_plural(previous):
        return True
    if _is_adjective(previous, lexicon) or word in _THINGS_IN_ING:
        return False
    if word in _VERBS or word.endswith("ing"):
        return True
    if word.endswith(("ed", "ly")):
        return not _is_noun(word, lexicon)
    if not _is_plural(word):
        return False
    if _is_noun(word, lexicon):
        return previous in _NO_THINGS and following[0].isalpha()
    return following[0].isalpha() or _is_noun(previous, lexicon)


def _is_plural(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "'s"))


def _classes(word: str, lexicon: Lexicon) -> int:
    found = lexicon.look_up(word)
    return found.classes if found else 0


def _is_noun(word: str, lexicon: Lexicon) -> bool:
    return bool(_classes(word, lexicon) & WordClass.NOUN)


def _is_adjective(word: str, lexicon: Lexicon) -> bool:
    if word in _THINGS_IN_ING:
        return False
    if classes := _classes(word, lexicon) & (WordClass.ADJECTIVE | WordClass.NOUN):
        return classes == WordClass.ADJECTIVE
    return word.endswith((*_ENDINGS_OF_NO_THINGS, "ing", "en", "y", "al", "few", "'s"))


def _is_a_thing(word: str, lexicon: Lexicon) -> bool:
    """A word with a capital is a name, such as that of a country."""
    if len(word) < _SHORTEST_NOUN or not (word.isalpha() and word.islower()):
        return False
    singular = word.removesuffix("s")
    if word in _NO_THINGS or singular in _NO_THINGS or word in _PARTICIPLES:
        return False
    if singular.endswith("ing"):
        return singular in _THINGS_IN_ING
    if _is_noun(word, lexicon):
        return True
    is_adjective = _classes(word, lexicon) & WordClass.ADJECTIVE
    return not is_adjective and not (word.endswith(_ENDINGS_OF_NO_THINGS) or singular.endswith(_ENDINGS_OF_NO_THINGS))
