from pathlib import Path

import pytest

from rlevo.analysis.reference.regions import Regions
from rlevo.errors import RlevoError
from tests.analysis.made_up import NOISE, claim, learner, write
from tests.commands.running import refusal, succeed
from tests.reference.standard_runs import BALDWIN, make_up

PAGE = Path("README.md")


def rewritten(text):
    about = {
        "claims": [
            claim(text="It is ahead.", versus="neat", published=9.5),
            claim(text="It is high.", compare="value", at_least=99, origin="ours"),
        ],
        "published": {"neat": {"source": "A paper", "origin": "published", "test_score": 12.5}},
    }
    write(Path("runs/toy"), "neat", learner(10 - NOISE), about=about)
    write(Path("runs/toy"), "neat+q", learner(20 + NOISE), about=about)
    PAGE.write_text(text)
    return Regions(Path("runs"), ["toy", "absent"]).rewritten(PAGE)


def filled(request):
    marker = f"<!-- results: {request} -->"
    text = rewritten(f"Before\n{marker}\nold\n<!-- end -->\nAfter\n")
    return text.removeprefix(f"Before\n{marker}\n\n").removesuffix("\n\n<!-- end -->\nAfter\n")


def test_a_table_of_methods():
    assert filled("toy methods\n n, test_score=Final,\n published:test_score").splitlines() == [
        "| Method | `n` | Final | Published |",
        "| --- | --: | --: | --: |",
        "| `neat` | 6 | 11.00 ± 0.95 | 12.5 |",
        "| `neat+q` | 6 | 21.00 ± 0.95 |  |",
    ]


def test_tables_of_claims():
    ahead = (
        "| It is ahead | difference 9.5 (test: above 0) "
        "| `train_score` difference 10.0 [8.1, 11.9] | reproduced |"
    )
    high = (
        "| It is high (our goal) | at least 99 "
        "| `train_score` 20.00 [19.05, 20.95] | contradicted |"
    )
    assert filled("toy claims").splitlines()[2:] == [ahead, high]
    note = "Not in the reference results yet: `absent`."
    headline = filled("headline\n absent: Any\n toy: It is a")
    assert headline.splitlines()[2:] == [f"| `toy` {ahead}", "", note]
    assert filled("absent claims") == note
    assert filled("verdicts") == f"Of 1 published claim: 1 reproduced.\n\n{note}"


def test_a_marker_in_a_block_of_code_is_left_alone():
    text = "```\n<!-- results: toy claims -->\n<!-- end -->\n```\n"
    assert rewritten(text) == text


@pytest.mark.parametrize(
    ("region", "message"),
    [
        ("toi claims --><!-- end", "Did you mean 'toy'"),
        ("toy methods\n test_scor --><!-- end", "Did you mean 'test_score'"),
        ("headline\n toy: It is --><!-- end", "opens 2 claims"),
        ("toy tables --><!-- end", "a marker asks for"),
        ("toy claims -->\n<!-- results: toy claims --><!-- end", "has no <!-- end -->"),
    ],
)
def test_a_bad_marker_is_named_with_its_line(region, message):
    with pytest.raises(RlevoError, match=f"README.md, line 2: .*{message}"):
        rewritten(f"Title\n<!-- results: {region} -->\n")


def test_the_command_fills_the_pages():
    make_up(BALDWIN)
    page = Path("docs/study.md")
    page.parent.mkdir()
    page.write_text(f"<!-- results: {BALDWIN} methods -->\n<!-- end -->\n")
    unmarked = b"Caf\xe9\r\n"
    PAGE.write_bytes(unmarked)
    assert "Wrote docs/study.md" in succeed("reference")
    assert PAGE.read_bytes() == unmarked
    assert "| `neat+q` | 6 |" in page.read_text(encoding="utf-8")
    PAGE.write_bytes(unmarked + page.read_bytes())
    assert "README.md is not UTF-8" in refusal("reference")
