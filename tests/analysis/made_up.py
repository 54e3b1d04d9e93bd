"""Made-up runs, written as the runner writes them."""

import hashlib
from datetime import UTC, datetime, timedelta

import numpy as np

from rlevo.store.files import safe_name, write_json
from rlevo.store.folders import MANIFEST, RunFiles, read_condition
from rlevo.store.policies import NetworkFile
from rlevo.store.records import Manifest, RunRecord

NOISE = np.array([-1.0, 0.5, 0.0, 1.5, -0.75, -0.25])
ABOUT = {
    "name": "toy",
    "title": "A toy experiment",
    "metric": "train_score",
    "unit": "points",
    "score_unit": "points per episode",
    "x_axis": "episodes",
    "methods": ["neat", "neat+q", "q-learning", "random"],
    "claims": [],
    "published": {},
}


def curve(score, spacing=100, **columns):
    episodes = spacing * np.arange(1.0, len(score) + 1)
    named = {"episodes": episodes, "steps": 10 * episodes, "score": score, **columns}
    return {name: np.asarray(values, dtype=float) for name, values in named.items()}


def run(curve=None, status="finished", policy=None, **metrics):
    return {"curve": curve, "status": status, "policy": policy, "metrics": metrics}


def learner(scores):
    """A run per score, whose curve is flat at that score."""
    return [run(curve([x] * 10), train_score=x, test_score=x + 1, seconds=2.0) for x in scores]


def controller(scores):
    return [run(test_score=x) for x in scores]


def network(links, inputs=2, outputs=1, recurrent=False):
    return NetworkFile(
        coding={"offset": [0] * inputs, "scale": [1] * inputs},
        decoding={"action": "highest"},
        outputs=outputs,
        slope=4.9,
        recurrent=recurrent,
        links=links,
    )


def write(folder, method, runs, *, first_seed=0, day=0, about=None, **fields):
    """Store a condition in the experiment's `folder`. `fields` go to its manifest."""
    manifest = Manifest(
        **{
            "experiment": ABOUT | (about or {}),
            "method": method,
            "base": method,
            "domain": "toy",
            "learns": any(each["curve"] for each in runs),
            "presets": ["standard", "paper"],
            "settings": {},
            "revisions": {"method": 1},
            "versions": {},
            "written": datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=day),
        }
        | fields
    )
    identity = manifest.model_dump_json(include={"method", "settings", "revisions", "presets"})
    path = folder / f"{safe_name(method)}-{hashlib.sha256(identity.encode()).hexdigest()[:10]}"
    write_json(path / MANIFEST, manifest)
    for seed, each in enumerate(runs, first_seed):
        rows = each["curve"] or curve([])
        record = RunRecord(
            seed=seed,
            preset="standard",
            status=each["status"],
            metrics=each["metrics"],
            curve_rows=len(rows["score"]),
            curve_end=[column[-1] for column in rows.values() if len(column)],
            has_policy=each["policy"] is not None,
            versions={},
        )
        RunFiles(path, seed).write(record, rows, each["policy"])
    return read_condition(path)


def claim(**fields):
    return {
        "text": "NEAT+Q is good.",
        "source": "A paper",
        "origin": "published",
        "compare": "order",
        "method": "neat+q",
        "metric": "train_score",
    } | fields
