import pytest


@pytest.fixture
def file(tmp_path):
    """Save text or bytes as a file, and return its path."""

    def file(content):
        path = tmp_path / "record.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return file
