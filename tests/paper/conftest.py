import shutil

import pytest

from tests.paper.sitting import make_class
from tests.running import seed_secrets


@pytest.fixture(scope="package")
def printed(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("printed"))
        seed_secrets(patch)
        make_class(3, "--spares 2")
    return folder


@pytest.fixture
def quiz(printed, tmp_path, monkeypatch):
    """A class of three, with two spare sheets, in the folder `quiz`."""
    shutil.copytree(printed, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
