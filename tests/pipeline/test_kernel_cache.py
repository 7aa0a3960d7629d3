"""A compiled kernel is reused until its module, or one that it imports, changes."""

import ast
import json
import os
import shutil
import subprocess
import sys
import time

import numpy as np
from numba import njit

from everestdb import precompiling
from everestdb.code_stamps import PACKAGE, with_imports
from everestdb.kernel_cache import COMPILING
from everestdb.kernels.ordering import stable_order

USE_KERNELS = """
from everestdb.kernel_cache import announcing_compilation
from everestdb.kernels.apart import negate
from everestdb.kernels.caller import scale

with announcing_compilation(print):
    print(scale(2), scale(2.5), negate(1), "compiled:", *(k.__name__ for k in (scale, negate) if k.stats.cache_misses))
"""
KERNEL = "from everestdb.kernels.compiler import kernel\n{}\n@kernel\ndef {}(x):\n    return {}\n"
MODULES = {
    "constant": "FACTOR = 2\n",
    "callee": KERNEL.format("from everestdb.kernels import constant", "times", "constant.FACTOR * x"),
    "caller": KERNEL.format("from everestdb.kernels.callee import times", "scale", "times(x)"),
    "apart": KERNEL.format("", "negate", "-x"),
}


def test_even_a_read_only_installation_compiles_once_and_then_only_what_an_edit_reaches(tmp_path):
    kernels = tmp_path / "everestdb" / "kernels"
    kernels.mkdir(parents=True)
    for file in (
        *with_imports(PACKAGE / "kernels" / "__init__.py"),
        *with_imports(PACKAGE / "kernels" / "compiler.py"),
    ):
        shutil.copy(file, kernels.parent / file.relative_to(PACKAGE))
    (kernels.parent / "__init__.py").touch()
    for name, code in MODULES.items():
        (kernels / f"{name}.py").write_text(code)
    # A file where a folder should be stops even root from writing.
    for blocked in (tmp_path / "home", kernels / "__pycache__"):
        blocked.touch()

    def run():
        environment = {"HOME": str(tmp_path / "home"), "TMPDIR": str(tmp_path)}
        output = subprocess.check_output([sys.executable, "-c", USE_KERNELS], cwd=tmp_path, env=environment, text=True)
        return output.count("Compiling kernels"), output.splitlines()[-1]

    assert run() == (1, "4 5.0 -1 compiled: scale negate")
    os.utime(kernels / "caller.py", (0, 0))
    assert run() == (0, "4 5.0 -1 compiled:")
    earlier_code = {file: file.read_bytes() for file in tmp_path.rglob("*.nbc")}
    (kernels / "constant.py").write_text("FACTOR = 4\n")
    assert run() == (1, "8 10.0 -1 compiled: scale")
    for file, code in earlier_code.items():  # As if a process had been killed between saving the index and the code.
        file.write_bytes(code)
    assert run() == (1, "8 10.0 -1 compiled: scale")


def test_every_import_within_the_package_has_the_form_that_the_checksums_follow():
    for file in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            assert not (isinstance(node, ast.ImportFrom) and node.level), file
            assert not (isinstance(node, ast.Import) and "everestdb" in ast.unparse(node)), file


def test_a_programs_own_numba_code_can_call_a_kernel_and_share_numbas_helpers_with_it():
    @njit
    def reversed_order(keys):
        order = np.empty(len(keys), np.int64)
        for place, index in enumerate(stable_order(keys)):
            order[-1 - place] = index
        return order

    assert stable_order(np.array([5, 3, 4])).tolist() == [1, 2, 0]
    assert reversed_order(np.array([5, 3, 4])).tolist() == [0, 2, 1]
    assert reversed_order(np.array([0.5, 0.7, 0.1])).tolist() == [1, 0, 2]


def test_the_helpers_list_is_nearly_what_the_demo_uses(demo_db):
    n_current = sum(arguments in kernel.signatures for kernel, arguments in precompiling.listed())
    n_listed = len(json.loads(precompiling.SIGNATURES.read_text()))
    assert n_current > 0.8 * n_listed, "Run benchmarks/kernel_signatures.py"


def test_word_of_compiling_starts_helpers_that_fill_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    events, deadline = [], time.monotonic() + 120
    with precompiling.helping_to_compile(events.append, threads=2) as listener:
        listener(COMPILING)
        while not (saved := list(tmp_path.rglob("*.nbi"))) and time.monotonic() < deadline:
            time.sleep(0.05)
    assert events == [COMPILING] and saved
