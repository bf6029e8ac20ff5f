"""These modules make seeded random inputs for the comparisons and the benchmark."""
