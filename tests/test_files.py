import sys

import pytest

from cardlab.files import write_whole


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are those of Unix")
def test_a_replaced_file_keeps_its_link_and_its_privacy(tmp_path):
    (key := tmp_path / "key.pdf").touch(0o600)
    (link := tmp_path / "link.pdf").symlink_to(key)
    write_whole({link: b"new"})
    assert (link.is_symlink(), key.read_bytes(), key.stat().st_mode & 0o777) == (
        True,
        b"new",
        0o600,
    )
