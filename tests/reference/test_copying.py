import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

from rlevo.analysis.claims import judge
from rlevo.analysis.conditions import about, sample
from rlevo.store.curves import window_mean
from rlevo.store.destinations import REFERENCE
from rlevo.store.folders import read_experiment
from tests.commands.running import refusal, succeed
from tests.reference.standard_runs import BALDWIN, ROWS, files_in, make_up


def test_the_copy_gives_the_report_of_the_full_runs():
    full = make_up(BALDWIN, out="full").results()
    succeed("reference", "full")
    succeed("report", "full")
    report = (REFERENCE / "report.md").read_text()
    assert report == Path("full/report.md").read_text()
    assert "published protocol where one is known: 6 of 25 runs." in report
    thinned = read_experiment(REFERENCE / BALDWIN)
    assert len(thinned[0].curve(0)["score"]) < ROWS / 4
    for claim in about(full).claims:
        ours, theirs = (judge(claim, each).comparisons[0].estimate for each in (thinned, full))
        assert (ours.low, ours.high) == pytest.approx((theirs.low, theirs.high), abs=1e-4)


def test_many_runs_share_a_file_and_keep_their_own_curves_and_exact_scores():
    (full,) = make_up("xor").results()
    succeed("reference")
    (thinned,) = read_experiment(REFERENCE / "xor")
    assert [path.name for path in thinned.folder.glob("*.csv")] == ["curves.csv"]
    assert sample(thinned, "test_score") == sample(full, "test_score")
    for seed in (0, 99):
        means = [
            window_mean(each.curve(seed), "score", "episodes", 0, 2e6) for each in (thinned, full)
        ]
        assert means[0] == pytest.approx(means[1], abs=3)


def test_only_standard_runs_and_one_champion_are_copied_without_timings():
    standard = make_up(BALDWIN, runs=7).results()
    make_up(BALDWIN, preset="quick")
    make_up(BALDWIN, settings={"evolution.population": 50})
    make_up("xor", runs=3)
    assert re.search(r"Not finished in results: .*, xor,", succeed("reference"))
    assert [path.name for path in REFERENCE.glob("*/")] == [BALDWIN]
    runs = pd.read_csv(REFERENCE / BALDWIN / "runs.csv")
    assert set(runs.condition) == {each.folder.name for each in standard}
    assert list(runs.seed) == 2 * list(range(6))
    assert runs.seconds.isna().all()
    best = runs[runs.condition == runs.groupby("condition").test_score.mean().idxmax()]
    best = best.loc[best.test_score.idxmax()]
    champion = REFERENCE / BALDWIN / best.condition / f"seed-{best.seed}.json"
    assert list(REFERENCE.rglob("seed-*.json")) == [champion]


def test_it_goes_experiment_by_experiment_and_rewrites_nothing_unchanged():
    make_up(BALDWIN, out="first")
    succeed("reference", "first")
    before = files_in(REFERENCE)
    make_up(BALDWIN, out="again")
    assert "Wrote" not in succeed("reference", "again")
    assert files_in(REFERENCE) == before
    make_up("xor", out="second")
    assert f"Wrote {REFERENCE / 'xor'}" in succeed("reference", "second")
    changed = {path.name for path in before if files_in(REFERENCE)[path] != before[path]}
    assert changed == {"report.md", "report.html"}


def test_what_is_no_longer_standard_is_removed():
    make_up(BALDWIN, out="full")
    make_up("xor")
    succeed("reference", "full")
    shutil.copytree(REFERENCE / BALDWIN, REFERENCE / "renamed")
    stale = [REFERENCE / "renamed", REFERENCE / BALDWIN, REFERENCE / "xor/neat-0123456789"]
    shutil.rmtree(next((REFERENCE / BALDWIN).glob("neat-*")))
    (stale[2] / "figures").mkdir(parents=True)
    succeed("reference")
    assert not any(path.exists() for path in stale)
    assert "Baldwin" not in (REFERENCE / "report.md").read_text()


@pytest.mark.parametrize("name", ["data/genome.txt", "data/runs.csv", "xor/notes.txt"])
def test_files_that_it_did_not_write_are_never_removed(name):
    theirs = REFERENCE / name
    theirs.parent.mkdir(parents=True)
    theirs.write_text("the only copy")
    assert f"{theirs} is not part of the reference results" in refusal("reference")
    assert theirs.exists()


@pytest.mark.parametrize("place", [".", BALDWIN])
def test_full_runs_behind_a_link_are_not_thinned_in_place(place):
    make_up(BALDWIN, out="full")
    (REFERENCE / place).parent.mkdir(parents=True)
    (REFERENCE / place).symlink_to(Path("full", place).resolve())
    before = files_in("full")
    assert "would be lost" in refusal("reference", "full")
    assert files_in("full") == before


def test_plot_and_report_read_it_alone_and_leave_it_alone():
    make_up(BALDWIN, out="full")
    succeed("reference", "full")
    before = files_in(REFERENCE)
    assert f"results/from-reference/{BALDWIN}/figures/learning-curves.png" in succeed("plot")
    assert "(reference results)" in succeed("report")
    assert "no finished runs" in refusal("plot", "--no-reference")
    assert files_in(REFERENCE) == before
    figures = sorted(REFERENCE.rglob("*.png"))
    linked = re.findall(r'src="([^"]*)"', (REFERENCE / "report.html").read_text())
    assert sorted(REFERENCE / address for address in linked) == figures
    assert Path("results/report.html").read_text().count("data:image/png") == len(figures) > 0


@pytest.mark.parametrize("out", ["results/reference", "results/x/../reference/mine", "link"])
def test_a_run_cannot_write_there(out):
    REFERENCE.mkdir(parents=True)
    Path("link").symlink_to(REFERENCE)
    assert "only `make reference` writes" in refusal("run", "xor", "--out", out)
    assert not list(REFERENCE.iterdir())


def test_a_run_cannot_write_there_by_another_name():
    make_up(BALDWIN, out="full")
    Path("scratch").mkdir()
    Path("results").symlink_to("scratch")
    succeed("reference", "full")
    before = files_in(REFERENCE)
    quick = ("--preset", "quick", "--out", "scratch/reference")
    assert "holds reference results" in refusal("run", BALDWIN, *quick)
    assert files_in(REFERENCE) == before


@pytest.mark.parametrize(("experiment", "name"), [("xor", "curves.csv"), (BALDWIN, "seed-3.csv")])
def test_a_thinned_curve_that_lost_its_last_line_is_named(experiment, name):
    make_up(experiment)
    succeed("reference")
    cut = next((REFERENCE / experiment).rglob(name))
    cut.write_text("".join(cut.read_text().splitlines(keepends=True)[:-1]))
    assert re.search(rf"{name}.*cut off.*Restore it with git", refusal("plot", REFERENCE))


def test_bad_sources_and_damaged_files_are_named():
    assert "not a folder of full runs" in refusal("reference", "nowhere")
    make_up("xor", runs=3)
    assert "no finished standard experiment" in refusal("reference")
    plan = make_up(BALDWIN)
    succeed("reference")
    assert "not a folder of full runs" in refusal("reference", REFERENCE)
    before = files_in(REFERENCE)
    cut = next(plan.folder.rglob("seed-3.csv"))
    cut.write_bytes(cut.read_bytes()[:500])
    assert str(cut) in refusal("reference")
    assert files_in(REFERENCE) == before
    (REFERENCE / BALDWIN / "runs.csv").write_text("method,condition")
    assert re.search(r"runs\.csv.*Restore it with git", refusal("report", REFERENCE))
