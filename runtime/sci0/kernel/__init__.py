"""Sierra's kernel calls: ports and windows, text, controls, pictures, the cast and transitions."""
