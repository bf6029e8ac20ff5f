"""This module has the Hypothesis strategies that several fuzz tests share."""

from hypothesis import strategies as st


@st.composite
def mutated(draw, original):
    """This strategy gives `original` with a few bytes changed, added or cut, most often in its header."""
    data = bytearray(original)
    for _ in range(draw(st.integers(1, 5))):
        start = draw(st.integers(0, min(len(data), 40)) | st.integers(0, len(data)))
        data[start : start + draw(st.sampled_from([0, 1, 1, 1, 2, 9999]))] = draw(st.binary(max_size=2))
    return bytes(data)
