import pytest

import rlevo
from rlevo.analysis.figures import images
from rlevo.store.folders import read_experiment

CARS = ["averager-8", "averager-64", "regression-8", "regression-64"]


@pytest.mark.parametrize(
    ("experiment", "methods", "own"),
    [
        ("baird", ["td", "averager"], {"value-errors", "weights"}),
        ("mountain-car-fitted-q", CARS, {"anchors", "largest-values"}),
        ("chain-walk-50", [], set()),
    ],
)
def test_each_study_gets_its_own_figures_alone(experiment, methods, own, tmp_path):
    rlevo.run(experiment, methods, preset="quick", runs=1, jobs=1, out=tmp_path, progress=False)
    names = {name for name, _, _ in images(read_experiment(tmp_path / experiment), "png", 20)}
    assert names == {"learning-curves", "final-scores"} | own
