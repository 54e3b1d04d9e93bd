"""rlevo as a user meets it: in new processes, with the code from the docs."""

import re
import subprocess
import sys
from pathlib import Path

HOW_TO = Path(__file__).parents[2] / "docs" / "how-to"


def blocks(page, language="python"):
    return re.findall(rf"```{language}\n(.*?)```", (HOW_TO / page).read_text("utf-8"), re.DOTALL)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=False)


def succeed(*arguments):
    result = python(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def rlevo(*arguments):
    return succeed("-m", "rlevo", *arguments)


def refusal(*arguments):
    result = python("-m", "rlevo", *arguments)
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    return result.stderr


def contents(folder):
    """The bytes of every curve and policy."""
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("seed-*.*")}
