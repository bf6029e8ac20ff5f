"""Pixels and colours: planes, picture drawing, cels, the palette rules and the colour registers."""
