import pytest
from fake_model import write_fake_model

import restyle


@pytest.fixture(scope="session")
def fake_folder(tmp_path_factory):
    return write_fake_model(tmp_path_factory.mktemp("models") / "fake")


@pytest.fixture(scope="session")
def model(fake_folder):
    return restyle.load(fake_folder)
