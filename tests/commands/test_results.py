"""What a folder of results holds after several commands, and after damage."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest

import rlevo
from rlevo.domains.scheduling import ServerScheduling
from rlevo.methods.families.evolution import Evolution
from tests.commands.running import (
    SMALL,
    curves_and_policies,
    ended,
    process,
    refusal,
    run_small,
    stamps,
    succeed,
    the,
)

ONE_RUN = ("--method", "neat", "--runs", 1)


def test_a_run_is_the_same_alone_among_others_and_from_python():
    among_others = run_small()
    alone = run_small("--method", "neat+q", "--seed", 1, "--runs", 1, out="alone")
    assert len(alone) == 2
    assert alone.items() <= among_others.items()
    table = rlevo.run("small.toml", jobs=1, out="python", progress=False)
    assert curves_and_policies("python") == among_others
    assert sorted(table["test_score"]) == pytest.approx(
        sorted(pd.read_csv(the("runs.csv"))["test_score"])
    )


def test_more_runs_compute_only_the_new_ones():
    run_small()
    before = stamps()
    assert succeed("run", "small.toml", "--runs", 3, "--dry-run").count("1 of 3 runs to do") == 3
    run_small("--runs", 3)
    assert before.items() < stamps().items()
    assert sorted(pd.read_csv(the("runs.csv"))["seed"]) == [0, 0, 0, 1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize("change", ["setting", "domain", "preset", Evolution, ServerScheduling])
def test_unlike_runs_are_kept_apart(change, monkeypatch):
    run_small(*ONE_RUN)
    before = stamps()
    if isinstance(change, type):
        monkeypatch.setattr(change, "revision", change.revision + 1)
    options = {
        "setting": {"settings": {"neat.add_link": 0.123}},
        "domain": {"settings": {"domain.empty_cell": "mask"}},
        "preset": {"preset": "quick"},
    }.get(change, {})
    table = rlevo.run("small.toml", "neat", runs=1, progress=False, **options)
    assert len(table) == 1
    assert before.items() < stamps().items()
    assert pd.read_csv(the("runs.csv"))["condition"].value_counts().tolist() == [1, 1]


@pytest.mark.parametrize("share_kept", [0, 0.5, 0.99])
@pytest.mark.parametrize("name", ["seed-0.csv", "seed-0.json", "run-0.json", "checkpoint-0.npz"])
def test_a_cut_off_file_is_named_and_its_way_on_works(name, share_kept):
    whole = run_small(*ONE_RUN)
    if name.startswith("checkpoint"):
        rlevo.Population(2, 1, 2).save(the("run-0.json").with_name(name))
        the("run-0.json").unlink()
    path = the(name)
    content = path.read_bytes()
    path.write_bytes(content[: min(int(share_kept * len(content)), len(content) - 3)])
    message = refusal("run", "small.toml", *ONE_RUN)
    assert str(path) in message
    assert "delete this file" in message.lower()
    path.unlink()
    assert run_small(*ONE_RUN) == whole


def test_a_file_of_a_later_format_is_refused():
    run_small(*ONE_RUN)
    record = the("run-0.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format": 1000}))
    assert "Upgrade" in refusal("run", "small.toml", *ONE_RUN)


def test_a_curve_that_a_spreadsheet_saved_is_read_or_refused_with_the_cause():
    run_small(*ONE_RUN)
    curve, before = the("seed-0.csv"), succeed("run", "small.toml", *ONE_RUN)
    text = curve.read_text()
    quoted = re.sub(r"[^,\n]+", r'"\g<0>"', text)
    curve.write_text(quoted + ",,,\n", encoding="utf-8-sig", newline="\r\n")
    assert succeed("run", "small.toml", *ONE_RUN) == before
    curve.write_text(text.replace(",", ";").replace(".", ","))
    assert "separated by commas" in refusal("run", "small.toml", *ONE_RUN)
    curve.write_text(re.sub(r"\n20,.*", lambda row: "\n20" + "," * row[0].count(","), text))
    assert "row 2 must hold" in refusal("run", "small.toml", *ONE_RUN)
    curve.write_text(text, encoding="utf-16")
    assert "not UTF-8" in refusal("run", "small.toml", *ONE_RUN)


def test_odd_names_stay_text_and_stay_inside_the_folder():
    names = ["<b>", "=1+1", "$x_1", "../x", "x"]
    tables = "".join(f'[methods."{name}"]\nbase = "neat"\n' for name in names)
    Path("small.toml").write_text(SMALL + tables)
    run_small("--runs", 1, *(f"--method={name}" for name in names))
    assert sorted(path.name for path in Path().iterdir()) == ["results", "small.toml"]
    assert len(list(Path("results/small").glob("*/seed-0.csv"))) == 5
    index = pd.read_csv(the("runs.csv"))
    assert set(index["method"]) == {"<b>", "'=1+1", "$x_1", "../x", "x"}
    assert not index["condition"].str.startswith("=").any()


def test_a_diverged_run_is_marked_and_not_computed_again():
    wild = {"network.output": "linear", "td.alpha": 1000, "td.scale": 1, "budget.episodes": 20}
    options = {"settings": wild, "runs": 1, "progress": False}
    (row,) = rlevo.run("server-scheduling", "q-learning", **options).itertuples()
    assert row.status == "diverged"
    assert pd.isna(row.test_score)
    before = stamps()
    settings = [f"--set={key}={value}" for key, value in wild.items()]
    assert "diverged" in succeed(
        "run", "server-scheduling", "--method=q-learning", "--runs=1", *settings
    )
    assert stamps() == before


def test_a_policy_scores_the_same_in_a_new_process():
    run_small(
        "--method", "neat+q", "--runs", 1, "--set", "neat.add_node=1", "--set", "test.episodes=1"
    )
    with process("evaluate", the("seed-0.json"), "--episodes", 1) as command:
        assert f"score: {pd.read_csv(the('runs.csv'))['test_score'][0]:,.0f} " in ended(command)


def test_a_loaded_policy_takes_the_actions_that_gave_its_test_score():
    from rlevo.streams import Purpose, key
    from tests.domains.driving import Driver

    settings = {"domain.empty_cell": "mask", "test.episodes": 1, "neat.add_node": 1}
    table = rlevo.run("small.toml", "neat+q", runs=1, settings=settings, progress=False)
    policy = rlevo.load(the("seed-0.json"))
    driver = Driver(policy.domain(), key=key(0, Purpose.TEST))
    rewards = [driver.step(policy(driver.seen, driver.port.mask)).reward for _ in range(200)]
    assert sum(rewards) == table["test_score"][0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"links": [[17, 40, 1], [40, 17, 1]]}, "has a cycle"),
        ({"links": [[0, 17, 1], [0, 17, 2]]}, "listed twice"),
        ({"links": [[17, 0, 1]]}, "not allowed"),
        ({"links": [[0, 17, float("nan")]]}, "finite"),
        ({"outputs": 3}, "not those of server-scheduling"),
        ({"kind": "netwrok"}, "Did you mean 'network'"),
    ],
)
def test_an_unsound_policy_is_refused(change, cause):
    run_small(*ONE_RUN)
    Path("policy.json").write_text(json.dumps(json.loads(the("seed-0.json").read_text()) | change))
    assert cause in refusal("evaluate", "policy.json")


def test_show_draws_the_network_and_an_episode():
    from PIL import Image

    run_small(*ONE_RUN)
    network, episode = succeed("show", the("seed-0.json"), "--frames", 2, "--every", 50).split()
    with Image.open(network) as still, Image.open(episode) as moving:
        assert (still.format, moving.n_frames) == ("PNG", 2)
