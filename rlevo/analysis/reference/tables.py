"""The tables that the docs may ask for, as Markdown. They show the report's own numbers."""

from collections.abc import Mapping

from rlevo.analysis.claims import Comparison, Judgement, judge
from rlevo.analysis.conditions import about
from rlevo.analysis.labels import labelled
from rlevo.analysis.report.markdown import escaped, grid
from rlevo.analysis.report.sections import bounds, tally
from rlevo.analysis.scores import COUNTS, cell, default_columns
from rlevo.analysis.text import ABSENT, counted, exact, with_bounds
from rlevo.errors import RlevoError, nearest
from rlevo.store.folders import StoredCondition
from rlevo.store.published import Claim

Conditions = list[StoredCondition]
Experiments = Mapping[str, Conditions]
_QUANTITY = {"order": "difference ", "ratio": "ratio ", "value": ""}


def methods(experiments: Experiments, columns: list[str]) -> str:
    """No `columns` means those of the report."""
    by_name = {name: labelled(conditions) for name, conditions in experiments.items()}
    everything = [each for conditions in experiments.values() for each in conditions]
    columns = columns or default_columns(everything)
    shown = [(name, label) for name, by_label in by_name.items() for label in by_label]
    table = [["Experiment", *(f"`{name}`" for name, _ in shown)]] if len(by_name) > 1 else []
    table.append(["Method", *(f"`{label}`" for _, label in shown)])
    alignment = ["---"] * len(table) + ["--:"] * len(columns)
    metrics = [name for each in everything for run in each.records.values() for name in run.metrics]
    for column in columns:
        key, _, heading = column.partition("=")
        metric = key.removeprefix("published:")
        refuse_unknown("column", [metric], [*COUNTS, *metrics])
        show, own = (cell, f"`{metric}`") if metric == key else (_published, "Published")
        cells = [show(by_name[name][label], metric) for name, label in shown]
        table.append([escaped(heading) or own, *("" if each == ABSENT else each for each in cells)])
    header, *body = map(list, zip(*table, strict=True))
    return grid([header, alignment, *body])


def refuse_unknown(kind: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise RlevoError(f"there is no {kind} {name!r}. {nearest(name, dict.fromkeys(known))}")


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


def claims(experiments: Experiments, with_names: bool) -> str:
    rows = [(name, each) for name, own in experiments.items() for each in _judged(own)]
    return _claims_grid(rows, with_names)


def headline(wanted: list[tuple[str, str]], experiments: Experiments) -> str:
    """`wanted` has, for each row, an experiment and the first words of one of its claims."""
    rows = [
        (name, _chosen(experiments[name], text)) for name, text in wanted if name in experiments
    ]
    return _claims_grid(rows, with_names=True)


def verdicts(experiments: Experiments) -> str:
    every = [each for conditions in experiments.values() for each in _judged(conditions)]
    published = [each.verdict for each in every if each.claim.origin != "ours"]
    return f"Of {counted(len(published), 'published claim')}: {tally(published) or 'no verdict'}."


def _chosen(conditions: Conditions, opening: str) -> Judgement:
    own = about(conditions).claims
    found = [claim for claim in own if claim.text.startswith(opening)]
    if len(found) != 1:
        starts = [claim.text[: len(opening)] for claim in own]
        hint = "Give more words." if found else nearest(opening, starts)
        raise RlevoError(f"{opening!r} opens {counted(len(found), 'claim')}. {hint}")
    return judge(found[0], conditions)


def _judged(conditions: Conditions) -> list[Judgement]:
    return [judge(claim, conditions) for claim in about(conditions).claims]


def _claims_grid(judgements: list[tuple[str, Judgement]], with_names: bool) -> str:
    rows = [["Experiment", "Claim", "Published", "Ours", "Verdict"], ["---"] * 5]
    for name, judgement in judgements:
        claim = judgement.claim
        origin = {"published": "", "ours": " (our goal)"}.get(claim.origin, f" ({claim.origin})")
        text = escaped(claim.text.removesuffix(".") + origin)
        ours = "<br>".join(escaped(_ours(claim, each)) for each in judgement.comparisons)
        ours = f"`{claim.metric}` {ours}"
        rows.append([f"`{name}`", text, _claimed(claim), ours, judgement.verdict])
    return grid(rows if with_names else [row[1:] for row in rows])


def _claimed(claim: Claim) -> str:
    if claim.published is None:
        return _QUANTITY[claim.compare] + bounds(claim)
    return f"{_QUANTITY[claim.compare]}{exact(claim.published)} (test: {bounds(claim)})"


def _ours(claim: Claim, comparison: Comparison) -> str:
    if comparison.estimate is None:
        return " ".join(comparison.notes[:1])
    rival = f" against {comparison.versus}" if claim.versus[1:] else ""
    return f"{_QUANTITY[claim.compare]}{with_bounds(comparison.estimate)}{rival}"
