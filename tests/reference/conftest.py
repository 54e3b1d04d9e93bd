import joblib
import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Workers would spend longer on their imports than on these few figures.
    monkeypatch.setattr(joblib, "cpu_count", lambda: 1)
