"""The tables that the docs may ask for, as Markdown. They show the report's own numbers."""

import re
from collections.abc import Mapping

from rlevo.analysis.claims import Comparison, Judgement, judge
from rlevo.analysis.conditions import about, sample
from rlevo.analysis.labels import Labelled, labelled
from rlevo.analysis.report.markdown import escaped, grid
from rlevo.analysis.report.sections import bounds, tally
from rlevo.analysis.scores import COUNTS, cell, default_columns
from rlevo.analysis.statistics import difference
from rlevo.analysis.text import ABSENT, counted, exact, with_bounds
from rlevo.errors import RlevoError, nearest
from rlevo.store.folders import StoredCondition
from rlevo.store.published import Claim

Conditions = list[StoredCondition]
_QUANTITY = {"order": "difference ", "ratio": "ratio ", "value": ""}


def methods(experiments: Mapping[str, Conditions], rows: list[str], columns: list[str]) -> str:
    """No `rows` means all methods, and no `columns` those of the report."""
    by_name = {name: labelled(conditions) for name, conditions in experiments.items()}
    everything = [each for conditions in experiments.values() for each in conditions]
    _refuse_unknown("method", rows, [each.manifest.method for each in everything])
    columns = columns or default_columns(everything)
    shown = [
        (name, label)
        for name, by_label in by_name.items()
        for label in rows or by_label
        if label in by_label
    ]
    table = [["Experiment", *(f"`{name}`" for name, _ in shown)]] if len(by_name) > 1 else []
    table.append(["Method", *(f"`{label}`" for _, label in shown)])
    alignment = ["---"] * len(table) + ["--:"] * len(columns)
    metrics = [name for each in everything for run in each.records.values() for name in run.metrics]
    for column in columns:
        key, _, heading = column.partition("=")
        parts = re.fullmatch(r"(published:)?(.*?)(?::minus:(.+))?", key)
        assert parts
        is_published, metric, rival = parts.groups()
        _refuse_unknown("column", [metric], [*COUNTS, *metrics])
        if is_published:
            cells = [_published(by_name[name][label], metric) for name, label in shown]
        elif rival:
            cells = [_minus(by_name[name], label, rival, metric) for name, label in shown]
        else:
            cells = [cell(by_name[name][label], metric) for name, label in shown]
        own = "Published" if is_published else f"Minus `{rival}`" if rival else f"`{metric}`"
        table.append([escaped(heading) or own, *("" if each == ABSENT else each for each in cells)])
    header, *body = map(list, zip(*table, strict=True))
    return grid([header, alignment, *body])


def _refuse_unknown(kind: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise RlevoError(f"there is no {kind} {name!r}. {nearest(name, dict.fromkeys(known))}")


def _minus(by_label: Labelled, label: str, rival: str, metric: str) -> str:
    _refuse_unknown("method", [rival], list(by_label))
    estimate = difference(sample(by_label[label], metric), sample(by_label[rival], metric))
    return with_bounds(estimate) if estimate and label != rival else ABSENT


def _published(condition: StoredCondition, metric: str) -> str:
    """From `[published.METHOD]`, or else from a claim about the method's value."""
    experiment, method = condition.manifest.experiment, condition.manifest.method
    figures = [
        claim.published
        for claim in experiment.claims
        if (claim.compare, claim.method, claim.metric) == ("value", method, metric)
        and not claim.window
    ]
    if theirs := experiment.published.get(method):
        curve_end = theirs.score[-1] if theirs.score else None
        figures.insert(0, {"test_score": theirs.test_score, "train_score": curve_end}.get(metric))
    return next((exact(figure) for figure in figures if figure is not None), ABSENT)


def chosen(conditions: Conditions, opening: str) -> Judgement:
    """The one claim whose text starts with `opening`."""
    claims = about(conditions).claims
    found = [claim for claim in claims if claim.text.startswith(opening)]
    if len(found) != 1:
        starts = [claim.text[: len(opening)] for claim in claims]
        hint = "Give more words." if found else nearest(opening, starts)
        raise RlevoError(f"{opening!r} opens {counted(len(found), 'claim')}. {hint}")
    return judge(found[0], conditions)


def judged(conditions: Conditions) -> list[Judgement]:
    return [judge(claim, conditions) for claim in about(conditions).claims]


def claims(judgements: list[Judgement], experiments: list[str] | None = None) -> str:
    """`experiments` names the experiment of each claim, in a first column."""
    rows = [["Claim", "Published", "Ours", "Verdict"], ["---"] * 4]
    for judgement in judgements:
        claim = judgement.claim
        origin = {"published": "", "ours": " (our goal)"}.get(claim.origin, f" ({claim.origin})")
        ours = [escaped(_ours(claim, each)) for each in judgement.comparisons]
        text = escaped(claim.text.removesuffix(".") + origin)
        rows.append([text, _claimed(claim), "<br>".join(ours), judgement.verdict])
    if experiments:
        names = ["Experiment", "---", *(f"`{name}`" for name in experiments)]
        rows = [[name, *row] for name, row in zip(names, rows, strict=True)]
    return grid(rows)


def _claimed(claim: Claim) -> str:
    return (
        bounds(claim) if claim.published is None else f"{exact(claim.published)} ({bounds(claim)})"
    )


def _ours(claim: Claim, comparison: Comparison) -> str:
    if comparison.estimate is None:
        return " ".join(comparison.notes[:1])
    rival = f" against {comparison.versus}" if claim.versus[1:] else ""
    return f"{_QUANTITY[claim.compare]}{with_bounds(comparison.estimate)}{rival}"


def verdicts(experiments: Mapping[str, Conditions]) -> str:
    every = [each for conditions in experiments.values() for each in judged(conditions)]
    published = [each.verdict for each in every if each.claim.origin != "ours"]
    return f"Of {counted(len(published), 'published claim')}: {tally(published) or 'no verdict'}."
