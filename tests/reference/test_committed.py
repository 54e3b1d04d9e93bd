"""The committed reference results, and the docs made from them. `make reference` mends these."""

import pytest

from rlevo.analysis.claims import Verdict, judge
from rlevo.analysis.conditions import about
from rlevo.analysis.reference.regions import Regions, pages
from rlevo.analysis.report import read_sections
from rlevo.analysis.report.markdown import as_markdown
from rlevo.experiment.experiment import Experiment
from rlevo.experiment.file import built_in
from rlevo.runner.standard import holds_standard
from rlevo.store.destinations import REFERENCE
from rlevo.store.folders import read_experiment
from tests.commands.running import PROJECT

COMMITTED = PROJECT / REFERENCE


def test_the_tables_in_the_docs_are_those_of_the_reference():
    regions = Regions(COMMITTED, built_in())
    assert "<!-- results: headline" in (PROJECT / "README.md").read_text(encoding="utf-8")
    for page in pages(PROJECT):
        assert page.read_text(encoding="utf-8") == regions.rewritten(page), page


@pytest.mark.parametrize("name", built_in())
def test_every_standard_condition_is_there_with_a_verdict_on_every_claim(name):
    assert holds_standard(COMMITTED / name)
    conditions = read_experiment(COMMITTED / name)
    assert about(conditions) == Experiment(name).about()
    for claim in about(conditions).claims:
        assert judge(claim, conditions).verdict != Verdict.NOT_TESTED, claim.text


def test_the_committed_report_is_that_of_the_committed_runs():
    expected = as_markdown(read_sections(COMMITTED))
    assert (COMMITTED / "report.md").read_text(encoding="utf-8") == expected


def test_the_reference_is_under_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in COMMITTED.rglob("*.*")) < 10_000_000
