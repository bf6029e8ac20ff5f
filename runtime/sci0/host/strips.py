"""Toolbars have moved to `widget_app`."""

HEIGHT = 38  # TRANSITIONAL
