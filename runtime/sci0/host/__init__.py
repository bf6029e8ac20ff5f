"""The host connects the engine to the computer: the window, the speaker, input, the clock and the file watcher."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
