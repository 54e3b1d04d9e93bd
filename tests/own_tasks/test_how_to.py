from pathlib import Path

import pytest

from tests.own_tasks.using import blocks, rlevo, succeed

PAGES = ("gymnasium.md", "fitness-function.md", "compiled-domain.md")
EXAMPLES = {f"{page}-{n}": code for page in PAGES for n, code in enumerate(blocks(page))}


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_code_runs_with_no_source_file_as_in_a_notebook(name):
    assert "assert " in EXAMPLES[name]
    succeed("-c", EXAMPLES[name])


def test_a_method_of_ones_own_is_run_and_judged():
    Path("mine.toml").write_text(blocks("method.md", "toml")[0])
    assert "softmax-fs-neat+q" in rlevo("run", "mine.toml", "--preset", "quick", "--jobs", "1")
    assert "Starting from one link" in rlevo("report", "results/")
