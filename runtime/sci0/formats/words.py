"""The interpreter's arithmetic."""


def word(value: int) -> int:
    """Wrap to a signed 16-bit number."""
    return (value + 0x8000 & 0xFFFF) - 0x8000


def divide(value: int, by: int) -> int:
    """Round toward zero."""
    return value // by if (value < 0) == (by < 0) else -(-value // by)


def long(value: int) -> int:
    """Wrap to a signed 32-bit number."""
    return (value + 0x8000_0000 & 0xFFFF_FFFF) - 0x8000_0000
