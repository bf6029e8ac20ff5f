"""The report's map shows the rooms on a grid, so that a north exit leads up the page and joined rooms lie close.

Rooms that are joined edge to edge form a district, whose shape the compass decides. The districts are then placed one
by one, each where its other exits, such as doors, come out shortest.
"""

from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import count, product
from math import hypot

from sci0.graphics.planes import PICTURE_HEIGHT, WIDTH

Cell = tuple[int, int]  # column and row
# For each room, this has the rooms that it leads to, each with the edge that leads there, or "" if it is no edge.
Exits = Mapping[int, Mapping[int, str]]

_COLUMNS = 9  # of the map, unless a district is wider
_COMPASS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
_COST_OF_A_ROW = 2  # A new row costs as much as an exit of this squared length, which keeps the map short.
_MOST_NEIGHBOURS = 8  # A room with more, such as one room for all battles, belongs beside none of them.

# These sizes are in the page's pixels.
_TILE_WIDTH = 104
_TILE_HEIGHT = 62
_CELL_WIDTH = 134
_CELL_HEIGHT = 92
_ARROW_CLEARANCE = 4  # between an arrow and a tile
_MARGIN = 15
_DIGIT_WIDTH = 8

ARROWHEAD = '<marker id="arrow" viewBox="0 0 6 6" refX="5" refY="3" orient="auto"><path d="M0 0 6 3 0 6z"/></marker>'


# Laying the rooms out


def lay_out(exits: Exits) -> dict[int, Cell]:
    """This function gives each room a cell. It places the largest district first, then the one most joined to those."""
    neighbours = {room: set(exits[room]) for room in exits}
    for room, destinations in exits.items():
        for destination in destinations:
            neighbours[destination].add(room)
    districts = sorted(_districts(exits), key=len, reverse=True)
    columns = max([_COLUMNS, *(x + 1 for district in districts for x, _ in district.values())])
    placed: dict[int, Cell] = {}

    def links(district: dict[int, Cell]) -> list[tuple[Cell, Cell]]:
        """This function returns both ends of each exit between a district and the rooms that are placed."""
        return [
            (cell, placed[other])
            for room, cell in district.items()
            for other in neighbours[room]
            if other in placed and len(neighbours[other]) <= _MOST_NEIGHBOURS
        ]

    while districts:
        district = max(districts, key=lambda district: len(links(district)))
        districts.remove(district)
        dx, dy = _best_shift(list(district.values()), links(district), set(placed.values()), columns)
        placed |= {room: (x + dx, y + dy) for room, (x, y) in district.items()}
    return _moved_to_the_corner(placed)


def in_rows(rooms: Iterable[int]) -> dict[int, Cell]:
    """This function gives each room a cell, from left to right and without regard to exits."""
    return {room: (index % _COLUMNS, index // _COLUMNS) for index, room in enumerate(rooms)}


def _districts(exits: Exits) -> Iterator[dict[int, Cell]]:
    """This function yields each district's cells. A room whose cell is already taken starts another district."""
    next_door: dict[int, list[tuple[int, Cell]]] = {room: [] for room in exits}
    for room, destinations in exits.items():
        for destination, edge in destinations.items():
            if edge in _COMPASS:
                dx, dy = _COMPASS[edge]
                next_door[room].append((destination, (dx, dy)))
                next_door[destination].append((room, (-dx, -dy)))
    unplaced = dict.fromkeys(exits)  # a set that keeps its order
    while unplaced:
        queue = [next(iter(unplaced))]
        cells = {queue[0]: (0, 0)}
        for room in queue:
            del unplaced[room]
            for other, (dx, dy) in next_door[room]:
                cell = cells[room][0] + dx, cells[room][1] + dy
                if other in unplaced and other not in cells and cell not in cells.values():
                    cells[other] = cell
                    queue.append(other)
        yield _moved_to_the_corner(cells)


def _best_shift(cells: list[Cell], links: list[tuple[Cell, Cell]], taken: set[Cell], columns: int) -> Cell:
    """This function returns how far to move a district so that it fits and its links are shortest.

    The first district goes in the middle, and one without links goes in the first place where it fits.
    """
    across = range(columns - max(x for x, _ in cells))
    rows = {y for _, y in taken}

    def fits(shift: Cell) -> bool:
        return taken.isdisjoint((x + shift[0], y + shift[1]) for x, y in cells)

    def cost(shift: Cell) -> int:
        new_rows = {y + shift[1] for _, y in cells} - rows
        lengths = ((x + shift[0] - to_x) ** 2 + (y + shift[1] - to_y) ** 2 for (x, y), (to_x, to_y) in links)
        return sum(lengths) + _COST_OF_A_ROW * len(new_rows)

    if not taken:
        return len(across) // 2, 0
    if not links:
        return next(filter(fits, ((dx, dy) for dy in count(min(rows)) for dx in across)))
    return next(filter(fits, sorted(product(across, range(min(rows) - 1, max(rows) + 2)), key=cost)))


def _moved_to_the_corner(cells: dict[int, Cell]) -> dict[int, Cell]:
    left = min((x for x, _ in cells.values()), default=0)
    top = min((y for _, y in cells.values()), default=0)
    return {room: (x - left, y - top) for room, (x, y) in cells.items()}


# Drawing the map


def tile_svg(room: int, image: str, title: str, style: str, link: str) -> str:
    """This function returns one room's tile. `image` is SVG of its picture, and `link` is an anchor in the page."""
    size = f'width="{_TILE_WIDTH}" height="{_TILE_HEIGHT}"'
    label_width = _DIGIT_WIDTH * (len(str(room)) + 1)
    return (
        f'<a class="tile {style}" href="#{link}"><title>{escape(title)}</title><rect class="edge" {size}/>'
        f'<svg {size} viewBox="0 0 {WIDTH} {PICTURE_HEIGHT}">{image}</svg>'
        f'<rect width="{label_width}" height="17"/><text x="4" y="13">{room}</text></a>'
    )


def map_svg(cells: Mapping[int, Cell], tiles: Mapping[int, str], exits: Exits) -> Iterator[str]:
    """This function yields the map. Arrows lie under the tiles, and are copied on top when a room is pointed at."""
    width = _CELL_WIDTH * max(_COLUMNS, 1 + max(x for x, _ in cells.values()))
    height = _CELL_HEIGHT * (1 + max(y for _, y in cells.values()))
    arrows = {room: "".join(_arrow(cells[room], cells[other]) for other in exits.get(room, ())) for room in cells}
    yield f'<svg class="map" viewBox="-{_MARGIN} -{_MARGIN} {width} {height}">{"".join(arrows.values())}'
    for room, (x, y) in cells.items():
        place = f'transform="translate({x * _CELL_WIDTH} {y * _CELL_HEIGHT})"'
        yield f'<g class="room"><g {place}>{tiles[room]}</g><g class="pointed">{arrows[room]}</g></g>\n'
    yield "</svg>"


def _arrow(start: Cell, end: Cell) -> str:
    """This function returns an arrow from the edge of one tile to the edge of another."""
    dx = (end[0] - start[0]) * _CELL_WIDTH
    dy = (end[1] - start[1]) * _CELL_HEIGHT
    x = start[0] * _CELL_WIDTH + _TILE_WIDTH / 2
    y = start[1] * _CELL_HEIGHT + _TILE_HEIGHT / 2
    # This much of the way from one centre to the other lies on each tile.
    on_a_tile = 1 / max(abs(dx) / (_TILE_WIDTH / 2 + _ARROW_CLEARANCE), abs(dy) / (_TILE_HEIGHT / 2 + _ARROW_CLEARANCE))
    tail, head = (f"{x + dx * share:.0f},{y + dy * share:.0f}" for share in (on_a_tile, 1 - on_a_tile))
    if abs(dx) <= _CELL_WIDTH and abs(dy) <= _CELL_HEIGHT:
        return f'<path class="exit" d="M{tail} {head}"/>'
    # A long arrow curves round the rooms between, and to the same side as the arrow that leads back.
    bow = _CELL_HEIGHT / hypot(dx, dy) * (1 if start < end else -1)
    return f'<path class="exit far" d="M{tail}Q{x + dx / 2 + dy * bow:.0f},{y + dy / 2 - dx * bow:.0f} {head}"/>'
