"""The key of the kernel cache, and its locks."""

import importlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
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


def halve(x):
    return x // 2


def test_a_run_is_not_credited_with_the_compiling_of_another_thread():
    def compile_and_tell():
        assert jit.kernel(halve)(8) == 4
        return jit.compiling.seconds

    before = jit.compiling.seconds
    with ThreadPoolExecutor(1) as other:
        assert other.submit(compile_and_tell).result() > 0
    assert jit.compiling.seconds == before


# Numba makes its target context once, under one lock, and takes its compiler lock while it does.
TWO_THREADS = """
import threading, time
from numba.core.cpu import CPUContext
from rlevo import jit

has_begun, make = threading.Event(), CPUContext.__init__

def make_slowly(*arguments):
    has_begun.set()
    time.sleep(0.5)
    make(*arguments)

def double(x):
    return 2 * x

CPUContext.__init__ = make_slowly
threading.Thread(target=jit.view, args=[double]).start()
has_begun.wait()
print(jit.kernel(double)(21))
"""


def test_a_first_call_while_another_thread_imports_does_not_hang(tmp_path):
    script = tmp_path / "two_threads.py"
    script.write_text(TWO_THREADS)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, script]
    assert subprocess.check_output(command, env=environment, timeout=30, text=True) == "42\n"
