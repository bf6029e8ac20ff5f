"""Seeded random pictures that stay within what the interpreter survives."""

from random import Random

from sci0.formats.pic_source import compile_picture
from sci0.graphics.palette_rules import DEFAULT_TABLE


def _point(random: Random) -> tuple[int, int]:
    edge = random.random() < 0.1
    return (
        (random.choice((0, 1, 318, 319)), random.choice((0, 1, 188, 189)))
        if edge
        else (random.randrange(320), random.randrange(190))
    )


def _points(random: Random, encoding: str, count: int, textured: bool) -> str:
    x, y = _point(random)
    words = [f"{x},{y}"]
    for _ in range(count):
        reach = {"": 400, "-medium": random.choice((10, 100)), "-short": 6}[encoding]
        to_x = random.randint(max(x - reach, 0), min(x + reach, 319))
        to_y = random.randint(max(y - reach, 0), min(y + reach, 189))
        words.append(f"{to_x - x:+},{to_y - y:+}" if encoding else f"{to_x},{to_y}")
        x, y = to_x, to_y
    return " ".join(f"t{random.randrange(240)} {word}" if textured else word for word in words)


def random_picture(random: Random, commands: int = 200, brushes: int = 3, quirks: bool = False) -> bytes:
    """`brushes` weighs brush plots against the twenty other shares; `quirks` adds what other engines misread:
    entries and colours past the working palette, lines off the picture, and sprays of size 0."""
    lines, textured = ["sci0 picture 1"], False
    if not quirks:
        lines += [f"palette 0 {DEFAULT_TABLE.hex()}", "colour 0"]
    kinds = {"line": 6, "plot": brushes, "fill": 3, "colour": 4, "plane": 4, "pen": 2, "palette": 0.5, "entries": 0.5}
    kinds |= {"spill": 0.3, "solid": 0.1} if quirks else {}
    for kind in random.choices(list(kinds), list(kinds.values()), k=commands):
        encoding = random.choice(("", "-medium", "-short"))
        if kind in ("line", "plot"):
            lines.append(
                f"{kind}{encoding} {_points(random, encoding, random.randrange(6), textured and kind == 'plot')}"
            )
        elif kind == "spill":
            lines.append(
                f"line-medium {random.randrange(250, 400)},{random.randrange(9)} {random.randint(-99, 99):+},-9"
            )
        elif kind == "solid":
            lines.append(f"entries {random.randrange(81, 96)}={random.randrange(1, 16):X}{random.randrange(1, 16):X}")
        elif kind == "fill":
            lines.append(f"fill {_points(random, '', random.randrange(3), False)}")
        elif kind == "colour":
            colours = (random.randrange(40), random.randrange(96), random.randrange(128, 240))
            lines.append(f"colour {random.choice(colours) if quirks else colours[0]}")
        elif kind == "plane":
            plane = random.choice(("priority", "control"))
            lines.append(random.choice((f"{plane} {random.randrange(16)}", f"{plane}-off", "colour-off")))
        elif kind == "pen":
            size, spray = random.randrange(0 if quirks else 1, 8), random.choice(("", " spray"))
            lines.append(f"pen {size}{random.choice(('', ' square'))}{spray}")
            textured = bool(size and spray)
        elif kind == "palette":
            lines.append(f"palette {random.randrange(0 if quirks else 1, 4)} {random.randbytes(40).hex()}")
        else:
            lines.append(f"entries {random.randrange(80 if quirks else 40)}={random.randrange(256):02X}")
    lines.append(f"colour {random.randrange(40)}")  # after 128 or more, the next picture would carry unrelated memory
    return compile_picture("\n".join(lines))
