"""The window, input, the clock and the file watcher."""
