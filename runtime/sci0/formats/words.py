"""This module does arithmetic as the interpreter does, in signed 16-bit words and 32-bit longs."""


def word(value: int) -> int:
    """This function wraps a value to a signed 16-bit number."""
    return (value + 0x8000 & 0xFFFF) - 0x8000


def divide(value: int, by: int) -> int:
    """This function divides and rounds toward zero, as the 8086 does. Python's `//` rounds down."""
    return value // by if (value < 0) == (by < 0) else -(-value // by)


def long(value: int) -> int:
    """This function wraps a value to a signed 32-bit number."""
    return (value + 0x8000_0000 & 0xFFFF_FFFF) - 0x8000_0000
