"""Counts, lists and quotations, as messages give them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(noun: str, items: Sequence[object], most: int = 10) -> str:
    """Such as "row 3", "rows 3 and 5" or "rows 3, 5, ... and 12 more". Items may have commas of their own."""
    if len(items) == 1:
        return f"{noun} {items[0]}"
    words = [str(item) for item in items]
    *first, last = words if len(words) <= most else [*words[:most], f"{len(words) - most} more"]
    return f"{noun}s {('; ' if ',' in words[0] else ', ').join(first)} and {last}"


def quoted(text: str, most: int = 40) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.split())
    return f'"{line}"' if len(line) <= most else f'"{line[:most].rstrip()}..."'
