"""The columns of `Drawing.notes`, which has a row for each step of a picture."""

INKS = 0  # three columns: the pair that the step drew with on each plane, or -1

# Of a fill
PAINTED = 3  # how many pixels
DEPTH = 4  # the most spans that it had open at once
TOP, LEFT, BOTTOM, RIGHT = range(5, 9)  # the rectangle of the screen that holds it, if the drawing is traced

COLUMNS, TRACED_COLUMNS = 5, 9
