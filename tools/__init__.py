"""These tools are for maintainers. Each runs from the checkout, as in `python -m tools.benchmark`."""
