import base64
import re

import pytest
from click.testing import CliRunner

from rlevo.cli.plot import plot
from rlevo.cli.report import report
from rlevo.errors import RlevoError
from tests.analysis.made_up import NOISE, claim, curve, learner, network, run, write

PNG = b"\x89PNG"


@pytest.fixture(autouse=True)
def _empty_folder_without_display(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)


@pytest.fixture
def results(tmp_path):
    return tmp_path / "results"


def invoke(command, *arguments):
    result = CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("suffix", "start"), [("png", PNG), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_plot_draws_one_run_in_each_format(tmp_path, results, suffix, start):
    write(results / "deep" / "toy", "neat", learner([1]))
    paths = invoke(plot, "--format", suffix).splitlines()
    assert paths == [
        f"results/deep/toy/figures/{name}.{suffix}" for name in ("learning-curves", "final-scores")
    ]
    assert all((tmp_path / path).read_bytes().startswith(start) for path in paths)


@pytest.mark.parametrize("command", [plot, report])
def test_a_missing_or_empty_folder_gets_a_plain_message(results, command):
    with pytest.raises(RlevoError, match="not a folder"):
        invoke(command)
    results.mkdir()
    with pytest.raises(RlevoError, match="no finished runs"):
        invoke(command)


@pytest.mark.parametrize("command", [plot, report])
def test_a_cut_off_curve_is_named(results, command):
    path = write(results / "toy", "neat", learner([1])).files(0).curve
    path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(RlevoError, match=r"seed-0\.csv.*delete this file"):
        invoke(command)


def test_the_report_gives_each_verdict_in_each_format(results):
    claims = [
        claim(versus="neat", published=9.5, origin="second-hand"),
        claim(compare="value", at_least=20),
        claim(versus="random"),
        claim(compare="value", at_least=99, origin="ours", text="An ambition"),
    ]
    write(results / "toy", "neat", learner(10 - NOISE), about={"claims": [claim(versus="old")]})
    write(results / "toy", "neat+q", learner(20 + NOISE), about={"claims": claims}, day=1)
    text = invoke(report)
    markdown, html = ((results / f"report.{suffix}").read_text() for suffix in ("md", "html"))
    for page in (text, markdown, html):
        published, ours = page.rsplit("Our own goals", 1)
        assert "1 reproduced, 1 inconclusive, 1 not tested" in published
        assert "1 contradicted" in ours
        assert "An ambition" in ours
        for fact in ("10.0 ± 1.9", "10.0 [8.1, 11.9], n = 6", "9.5", "A paper (second-hand)"):
            assert fact in published
        assert "random was not run" in published
        assert "that of old" not in page
    addresses = re.findall(r'(?:src|href)="([^"]*)"', html)
    assert all(address.startswith(("data:", "#")) for address in addresses)
    images = re.findall(r'src="data:image/png;base64,([^"]*)"', html)
    assert [base64.b64decode(image)[:4] for image in images] == [PNG, PNG]


def test_the_markdown_is_the_same_wherever_and_whenever_the_runs_were_made(tmp_path):
    for day, name in enumerate("ab"):
        write(tmp_path / name / "toy", "neat", [run(test_score=1, seconds=day)], day=day)
    invoke(report, "a")
    invoke(report, tmp_path / "b")
    assert (tmp_path / "a/report.md").read_bytes() == (tmp_path / "b/report.md").read_bytes()


def test_hostile_names_stay_text_and_stay_in_the_folder(tmp_path, results):
    about = {"title": "<b>\x1b[2J", "claims": [claim(text="<b>|[a](b)", versus="<b>")]}
    for name in ("<b>", "=1+1", "$x_1", "$\\x^$"):
        write(results / "toy", name, learner([1]), about=about)
    evolved = run(curve([1], links=[1]), policy=network([]))
    write(results / "toy", "../x", [evolved], about=about)
    before = contents(tmp_path)
    invoke(plot, "--format", "svg")
    assert {path.parent for path in contents(tmp_path) - before.keys()} == {results / "toy/figures"}
    svg = (results / "toy/figures/learning-curves.svg").read_text()
    assert all(name in svg for name in ("&lt;b&gt;, n = 1", "=1+1", "$x_1", "$\\x^$", "../x"))
    assert "\x1b" not in invoke(report)
    markdown, html = ((results / f"report.{suffix}").read_text() for suffix in ("md", "html"))
    assert "<b>" not in markdown + html
    assert "<td>&lt;b&gt;</td>" in html
    assert r"&lt;b&gt;\|[a]\(b)" in markdown
    assert r"| \$x_1 |" in markdown


def test_reference_results_are_kept_apart_and_never_written_to(results):
    write(results / "toy", "random", [run(test_score=1)])
    write(results / "reference/toy", "random", [run(test_score=2)])
    before = contents(results / "reference")
    assert "results/from-reference/toy/figures/final-scores.png" in invoke(plot)
    assert "results/from-reference/report.md" in invoke(report, "results/reference")
    own, reference = invoke(report).split("(reference results)")
    assert re.search(r"random +paper +1 +1\n", own)
    assert re.search(r"random +paper +1 +2\n", reference)
    assert contents(results / "reference") == before


def test_the_report_says_where_standard_is_smaller_than_paper(results):
    small = {"presets": ["standard"], "settings": {"budget.steps": 5000}}
    longer = {"runs": 25, "settings": {"budget.steps": 20_000}}
    write(results / "toy", "neat", learner(NOISE), paper=longer, **small)
    write(results / "toy", "random", learner(NOISE), paper={"runs": 25, "settings": {}})
    write(results / "whole", "neat", learner(NOISE), paper={"runs": 6, "settings": {}})
    toy, whole = " ".join(invoke(report).split()).split("Folder: whole")
    assert "known: 6 of 25 runs; budget.steps is 5,000, not 20,000 (neat)." in toy
    assert "smaller" not in whole
