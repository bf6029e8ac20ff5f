"""This package reads Sierra's script syntax, which scenes and .sc files share."""
