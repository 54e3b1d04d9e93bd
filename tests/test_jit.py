"""The key of the kernel cache."""

import importlib
from pathlib import Path

import rlevo
from rlevo import jit


def test_an_edit_to_any_intrinsic_makes_its_callers_stale():
    root = Path(rlevo.__file__).parent
    names = {
        ".".join(path.relative_to(root.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in root.rglob("*.py")
        if "@intrinsic" in path.read_text()
    }
    for name in names:
        importlib.import_module(name)
    assert "rlevo.pinning" in names
    assert names <= jit._compiled_modules
