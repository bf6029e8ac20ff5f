"""These functions word the counts, lists and quotations in messages."""

from collections.abc import Sequence

_TAKES_ES = ("s", "x", "z", "ch", "sh")
_VOWELS = "aeiou"


def plural(noun: str) -> str:
    """This function returns a regular noun's plural. In a phrase such as "word group", the last word changes."""
    if noun.endswith(_TAKES_ES):
        return f"{noun}es"
    if noun.endswith("y") and noun[-2:-1] not in _VOWELS:
        return f"{noun[:-1]}ies"
    return f"{noun}s"


def counted(count: int, noun: str) -> str:
    """This function returns a count with its noun, such as "1 patch" or "1,200 patches"."""
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def listed(noun: str, items: Sequence[object], most: int = 10) -> str:
    """This function returns a phrase such as "row 3", "rows 3 and 5" or "rows 3, 5, 8 and 12 more".

    The phrase names at most `most` items. Items that contain commas are separated by semicolons.
    """
    if len(items) == 1:
        return f"{noun} {items[0]}"
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most} more")
    separator = "; " if "," in words[0] else ", "
    return f"{plural(noun)} {separator.join(words[:-1])} and {words[-1]}"


def quoted(text: str, most: int = 40) -> str:
    """This function returns a text in quotes and on one line, cut short after `most` characters."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= most else f'"{line[:most].rstrip()}..."'
