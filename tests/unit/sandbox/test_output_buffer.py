from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.sandbox.output_buffer import OutputBuffer


@settings(derandomize=True, max_examples=60, deadline=None)
@given(numbers=st.lists(st.integers(0, 10**9)), max_bytes=st.integers(20, 80), chunk_size=st.integers(1, 200))
def test_truncation_is_bounded_keeps_whole_lines_and_ignores_chunking(numbers, max_bytes, chunk_size):
    stream = b"".join(b"%d\n" % number for number in numbers)
    chunked, unchunked = OutputBuffer(max_bytes), OutputBuffer(max_bytes)
    unchunked.append(stream)
    for start in range(0, len(stream), chunk_size):
        chunked.append(stream[start : start + chunk_size])
    output = chunked.to_bytes()
    assert output == unchunked.to_bytes() and len(output) <= max_bytes
    assert (output == stream) == (len(stream) <= max_bytes)
    assert set(output.splitlines()) <= {*stream.splitlines(), b"[output truncated]"}
