import pytest

import paretomenus as pm


@pytest.fixture
def file(tmp_path):
    """Save text, byte for byte, under a name, and return the path."""

    def save(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def refusal(file):
    """The message with which a file is refused. It must open with the file's name."""

    def message(name, text):
        path = file(name, text)
        with pytest.raises(pm.InputError) as caught:
            pm.read_game(path)
        assert str(caught.value).startswith(f"{path}: ")
        return str(caught.value)

    return message
