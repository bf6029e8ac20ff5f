"""Users' text files are read as they were saved."""

import pytest

from sci0.files import read_text


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf"], ids=["empty", "only a byte-order mark"])
def test_an_empty_file_is_read_without_a_warning(tmp_path, caplog, data):
    (tmp_path / "new.scene").write_bytes(data)
    assert read_text(tmp_path / "new.scene") == ""
    assert caplog.messages == []
