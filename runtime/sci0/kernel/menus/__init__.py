"""The menu bar, its menus, and the status line that takes the bar's place."""
