import pytest

import rlevo
from rlevo.methods import crew


@pytest.mark.kernels
@pytest.mark.parametrize("draw", ["fresh", "shared"])
def test_one_run_on_several_cores_writes_the_same_bytes(draw, tmp_path, monkeypatch):
    monkeypatch.setattr(crew, "_LEAST_SECONDS", 0)
    parts, part_of = [], crew.part_of
    monkeypatch.setattr(crew, "part_of", lambda *given: parts.append(given) or part_of(*given))
    settings = {
        "evolution.draw": draw,
        "evolution.population": 47,
        "evolution.episodes": 200,
        "td.trace_decay": 0.5,
        "neat.add_node": 0.5,
    }
    written = []
    for jobs in (1, 3):
        out = tmp_path / str(jobs)
        options = {"preset": "quick", "runs": 1, "jobs": jobs, "out": out, "progress": False}
        rlevo.run("server-scheduling", "lamarckian-neat+q", settings=settings, **options)
        written.append([path.read_bytes() for path in sorted(out.rglob("seed-0.*"))])
        assert bool(parts) == (jobs > 1)
    assert len(written[0]) == 2
    assert written[0] == written[1]
