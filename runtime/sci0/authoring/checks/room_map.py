"""Laying rooms out on a grid, so that a way north leads up the page and rooms that are joined lie close."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count, product

Cell = tuple[int, int]  # column and row
Ways = Mapping[int, Mapping[int, str]]  # for each room, those that it leads to, and by which edge if any

COLUMNS = 9
_STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
_NEW_ROW = 2  # counts as much as a tie of this squared length, which keeps the map short
_BUSY = 8  # a room with more neighbours, such as one for all battles, belongs beside none of them


def lay_out(ways: Ways) -> dict[int, Cell]:
    """The largest district goes first, and then whichever has most ways to those that are placed."""
    neighbours = {room: set(ways[room]) for room in ways}
    for room, beyond in ways.items():
        for other in beyond:
            neighbours[other].add(room)
    districts = sorted(_districts(ways), key=len, reverse=True)
    columns = max([COLUMNS, *(x + 1 for district in districts for x, _ in district.values())])
    placed: dict[int, Cell] = {}

    def ties(district: dict[int, Cell]) -> list[tuple[Cell, Cell]]:
        joined = ((room, other) for room in district for other in neighbours[room] if other in placed)
        return [(district[room], placed[other]) for room, other in joined if len(neighbours[other]) <= _BUSY]

    while districts:
        district = max(districts, key=lambda district: len(ties(district)))
        districts.remove(district)
        dx, dy = _best_shift(district.values(), ties(district), set(placed.values()), columns)
        placed |= {room: (x + dx, y + dy) for room, (x, y) in district.items()}
    return _from_the_corner(placed)


def _districts(ways: Ways) -> Iterator[dict[int, Cell]]:
    """Rooms that are joined edge to edge. One whose place is taken starts another district."""
    steps: dict[int, list[tuple[int, Cell]]] = {room: [] for room in ways}
    for room, beyond in ways.items():
        for other, edge in beyond.items():
            if step := _STEPS.get(edge):
                steps[room].append((other, step))
                steps[other].append((room, (-step[0], -step[1])))
    left = dict.fromkeys(ways)
    while left:
        cells = {next(iter(left)): (0, 0)}
        for room in (queue := list(cells)):
            del left[room]
            for other, (dx, dy) in steps[room]:
                cell = cells[room][0] + dx, cells[room][1] + dy
                if other in left and other not in cells and cell not in cells.values():
                    cells[other] = cell
                    queue.append(other)
        yield _from_the_corner(cells)


def _best_shift(cells: Iterable[Cell], ties: list[tuple[Cell, Cell]], taken: set[Cell], columns: int) -> Cell:
    """The one with the shortest ties. The first district goes in the middle, and one without any wherever it fits."""
    cells = list(cells)
    across, rows = range(columns - max(x for x, _ in cells)), {y for _, y in taken}

    def is_free(shift: Cell) -> bool:
        return taken.isdisjoint((x + shift[0], y + shift[1]) for x, y in cells)

    def stretch(shift: Cell) -> int:
        new_rows = {y + shift[1] for _, y in cells} - rows
        lengths = ((x + shift[0] - to_x) ** 2 + (y + shift[1] - to_y) ** 2 for (x, y), (to_x, to_y) in ties)
        return sum(lengths) + _NEW_ROW * len(new_rows)

    if not taken:
        return len(across) // 2, 0
    if not ties:
        return next(filter(is_free, ((dx, dy) for dy in count(min(rows)) for dx in across)))
    return next(filter(is_free, sorted(product(across, range(min(rows) - 1, max(rows) + 2)), key=stretch)))


def _from_the_corner(cells: dict[int, Cell]) -> dict[int, Cell]:
    left, top = (min((cell[axis] for cell in cells.values()), default=0) for axis in (0, 1))
    return {room: (x - left, y - top) for room, (x, y) in cells.items()}
