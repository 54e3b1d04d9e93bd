from rlevo.store.destinations import REFERENCE
from tests.commands.running import invoke, refusal, succeed


def test_a_seed_is_run_again_and_compared_to_the_last_digit():
    assert "no standard run of td with seed 0" in refusal("verify", "baird")
    succeed("run", "baird", "--out", "full")
    succeed("reference", "full")
    assert succeed("verify", "baird", "--seed", 7).count("every metric is as committed") == 5
    assert "with seed 25" in refusal("verify", "baird", "--seed", 25)

    index = REFERENCE / "baird/runs.csv"
    rows = index.read_text().splitlines()
    (row,) = (each for each in rows if each.startswith("sampled-td,") and ",7,finished" in each)
    rest, _, w8 = row.rpartition(",")
    index.write_text(index.read_text().replace(row, f"{rest},{float(w8) + 1e-12}"))
    result = invoke("verify", "baird", "--method", "sampled-td", "--seed", 7)
    assert result.exit_code == 1
    assert f"sampled-td, seed 7: w8 is {w8}, not " in result.stdout
