"""This package turns pictures and cels into pixels, and pixels into the colours that the player sees.

planes.py          the screen's size, its planes and colours, and rectangles
drawing.py         draws a picture, with palette_rules.py for its colours and raster.py for its steps
raster.py          the compiled loop, with fill.py, brushes.py and pixels.py under it
cels.py, bands.py  draw a cel, and give the priority of each row
regions.py         finds connected areas, for the checks and for where an actor can walk
monitor.py         makes the frame that is shown, with lighting.py for times of day and haze
"""
