import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file from lines, in which | stands for a tab."""

    def write(name, *lines):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_text("".join(line.replace("|", "\t") + "\n" for line in lines), encoding="utf-8")
        return path

    return write
