"""The bundled demo game, fonts and scenes."""
