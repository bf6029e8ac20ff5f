"""The menu bar and the status line. `records` has menus as data, `drawing` draws them, `choosing` is MenuSelect."""
