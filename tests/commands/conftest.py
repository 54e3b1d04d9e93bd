import pytest

from tests.commands.running import SMALL


@pytest.fixture(autouse=True)
def _beside_a_small_experiment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "small.toml").write_text(SMALL, encoding="utf-8")
