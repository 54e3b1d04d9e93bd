"""What the report says of each experiment, in no particular format."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from rlevo.analysis.claims import Comparison, Judgement, Verdict, judge
from rlevo.analysis.conditions import about
from rlevo.analysis.labels import labelled
from rlevo.analysis.protocol import shortfall
from rlevo.analysis.scores import differences_table, methods_table
from rlevo.analysis.sweeps import best_cells_table
from rlevo.analysis.text import TextTable, exact, with_bounds
from rlevo.store.destinations import is_reference
from rlevo.store.folders import StoredCondition, find_experiments
from rlevo.store.published import Claim

TITLE = "rlevo report"
HOW_TO_READ = (
    "A claim is reproduced if our 95% interval lies inside what is claimed, contradicted if it "
    "lies wholly outside, and otherwise inconclusive."
)


@dataclass(frozen=True)
class ClaimRow:
    verdict: Verdict
    text: str
    # Lines of text under each heading.
    details: dict[str, list[str]]


@dataclass(frozen=True)
class ClaimGroup:
    heading: str
    rows: list[ClaimRow]

    @property
    def tally(self) -> str:
        return tally([row.verdict for row in self.rows])


@dataclass(frozen=True)
class Section:
    title: str
    summary: str
    tables: list[TextTable]
    groups: list[ClaimGroup]
    conditions: list[StoredCondition]


def tally(verdicts: list[Verdict]) -> str:
    counts = Counter(verdicts)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def read_sections(root: Path) -> list[Section]:
    """The user's experiments, and then the reference results."""
    found = find_experiments(root)
    folders = sorted(found, key=lambda folder: (is_reference(folder), folder))
    return [_section(root, folder, found[folder]) for folder in folders]


def _section(root: Path, folder: Path, conditions: list[StoredCondition]) -> Section:
    experiment, by_label = about(conditions), labelled(conditions)
    is_below = root in folder.parents
    place = folder.relative_to(root).as_posix() if is_below else folder.resolve().name
    is_marked = is_reference(folder) and not is_reference(root)
    title = experiment.title + (" (reference results)" if is_marked else "")
    summary = f"Folder: {place}. Main metric: {experiment.metric} ({experiment.unit})."
    summary = f"{summary} {shortfall(list(by_label.values()))}".rstrip()
    tables = [methods_table(by_label, with_presets=True), differences_table(by_label)]
    tables.append(best_cells_table(conditions))
    published, ours = ClaimGroup("Published claims", []), ClaimGroup("Our own goals", [])
    for claim in experiment.claims:
        group = ours if claim.origin == "ours" else published
        group.rows.append(_row(judge(claim, conditions), experiment.x_axis))
    groups = [group for group in (published, ours) if group.rows]
    return Section(title, summary, [table for table in tables if table], groups, conditions)


def _row(judgement: Judgement, x_axis: str) -> ClaimRow:
    claim = judgement.claim
    figure = [] if claim.published is None else [exact(claim.published)]
    details = {
        "claimed": [_statement(claim, x_axis)],
        "source" if claim.origin == "ours" else "published": [
            *figure,
            f"{claim.source} ({claim.origin})",
        ],
        "ours": [_ours(each, len(claim.versus) > 1) for each in judgement.comparisons],
        "notes": judgement.notes,
    }
    return ClaimRow(judgement.verdict, claim.text, details)


def _statement(claim: Claim, x_axis: str) -> str:
    quantity = f"{claim.metric} of {claim.method}"
    if claim.versus:
        operator = "minus" if claim.compare == "order" else "divided by"
        each = "each of " if len(claim.versus) > 1 else ""
        metric = claim.versus_metric or "that"
        quantity += f" {operator} {metric} of {each}{', '.join(claim.versus)}"
    if claim.window:
        quantity += f", over {x_axis} {claim.window[0]:,} to {claim.window[1]:,},"
    return f"{quantity} is {bounds(claim)}"


def bounds(claim: Claim) -> str:
    limits = {"at least": claim.at_least, "at most": claim.at_most}
    given = [f"{words} {exact(bound)}" for words, bound in limits.items() if bound is not None]
    return " and ".join(given) or "above 0"


def _ours(comparison: Comparison, is_one_of_several: bool) -> str:
    estimate = comparison.estimate
    result = f"{with_bounds(estimate)}, n = {estimate.n}" if estimate else "no value"
    if is_one_of_several:
        return f"against {comparison.versus}: {result} ({comparison.verdict})"
    return result
