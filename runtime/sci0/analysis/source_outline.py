"""An outline lists the objects and routines of a source file without compiling it.

The outline works for both Sierra's syntax and SCI Studio's, and for a file with errors, because it does not match
parentheses. A declaration simply lasts until the next one begins.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from sci0.language.source_files import is_studio_syntax

_QUOTED = r""" "(?:\\.|[^"\\])*+" | \{(?:\\.|[^}\\])*+\} | '[^'"]*+' """
_SIERRA_TEXT = rf"(?P<comment> ;[^\n]* ) | `\S | {_QUOTED}"
_STUDIO_TEXT = rf"(?P<comment> //[^\n]* | /\*.*?(?:\*/|\Z) ) | {_QUOTED}"
_SIERRA_TOKEN = rf"""{_SIERRA_TEXT} | [()] | [^\s()"{{';]+"""
_STUDIO_TOKEN = rf"""{_STUDIO_TEXT} | [()] | [^\s()"{{'/]+"""
_FLAGS = re.VERBOSE | re.DOTALL
_LONGEST_HEADING = 5  # tokens, as in `(procedure public (Name`


class SourceToken(NamedTuple):
    """A token is a parenthesis, a word, or a string or Said spec with its quotes."""

    text: str
    line: int


class DeclarationKind(Enum):
    """A declaration is of one of these kinds. Classes and instances are both objects."""

    OBJECT = "object"
    METHOD = "method"
    PROCEDURE = "procedure"


@dataclass(eq=False)
class Declaration:
    """A declaration is an object with its properties, or a routine with its body."""

    kind: DeclarationKind
    name: str
    line: int
    tokens: list[SourceToken] = field(default_factory=list)  # all that follows the heading

    def property_value(self, name: str) -> SourceToken | None:
        """This method returns the first token of the value that an object gives to a property, if it gives one."""
        return next((value for token, value in pairwise(self.tokens) if token.text == name), None)

    @property
    def stored_name(self) -> str:
        """This is the name that the compiled object has: its `name` property, or else its name in the source."""
        value = self.property_value("name")
        return value.text[1:-1] if value and value.text[0] in '"{' else self.name


def tokens_of(text: str) -> Iterator[SourceToken]:
    """This function yields the tokens of a source, and leaves out its comments."""
    line = 1
    counted_to = 0
    for match in re.finditer(_STUDIO_TOKEN if is_studio_syntax(text) else _SIERRA_TOKEN, text, _FLAGS):
        if not match["comment"]:
            line += text.count("\n", counted_to, match.start())
            counted_to = match.start()
            yield SourceToken(match[0], line)


def texts_and_comments(text: str) -> Iterator[re.Match[str]]:
    """This function finds the strings, Said specs, keys and comments of a source. A comment has the group `comment`."""
    return re.finditer(_STUDIO_TEXT if is_studio_syntax(text) else _SIERRA_TEXT, text, _FLAGS)


def said_specs_of(text: str) -> list[str]:
    """This function returns the Said specs of a source in order, without their quotes and each on one line."""
    return [" ".join(match[0].strip("'").split()) for match in texts_and_comments(text) if match[0].startswith("'")]


def outline(text: str) -> list[Declaration]:
    """This function returns a source's declarations in order. A method belongs to the last object before it."""
    tokens = list(tokens_of(text))
    declarations: list[Declaration] = []
    body_start = 0
    for index, token in enumerate(tokens):
        if token.text == "(" and (heading := _heading(tokens[index : index + _LONGEST_HEADING])):
            declarations.append(heading)
            body_start = index + _heading_length(tokens[index : index + _LONGEST_HEADING], heading)
        elif declarations and index >= body_start:
            declarations[-1].tokens.append(token)
    return declarations


def _heading(tokens: list[SourceToken]) -> Declaration | None:
    """This function returns the declaration that begins with these tokens, if one does."""
    match [token.text for token in tokens if token.text != "public"]:
        case ["(", "class" | "instance", name, *_]:
            return Declaration(DeclarationKind.OBJECT, name.strip("{}"), tokens[1].line)
        case ["(", "method" | "procedure" as kind, "(", name, *_]:
            return Declaration(DeclarationKind(kind), name, tokens[1].line)
    return None


def _heading_length(tokens: list[SourceToken], heading: Declaration) -> int:
    return [token.text.strip("{}") for token in tokens].index(heading.name, 2) + 1
