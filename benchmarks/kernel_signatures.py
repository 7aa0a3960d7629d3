"""Write the list by which spare cores compile a first build's kernels. Run it after changing a kernel's arguments.

python benchmarks/kernel_signatures.py
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import everestdb
from everestdb.kernels import compiler
from everestdb.precompiling import SIGNATURES, described

DEMO = Path(__file__).parent.parent / "fixtures" / "demo.fasta.gz"


def used_by_the_demo() -> dict[str, list]:
    used, compile_or_load = {}, compiler._Kernel.compile

    def noting(kernel: compiler._Kernel, arguments: tuple) -> object:
        used.setdefault(f"{kernel.__module__}:{kernel.__name__}", list(map(described, arguments)))
        return compile_or_load(kernel, arguments)

    with patch.object(compiler._Kernel, "compile", noting), TemporaryDirectory() as folder:
        everestdb.build(DEMO, Path(folder, "demo.duckdb"), threads=1)
    return used


if __name__ == "__main__":
    lines = (f"{json.dumps(name)}: {json.dumps(arguments)}" for name, arguments in used_by_the_demo().items())
    SIGNATURES.write_text("{\n" + ",\n".join(lines) + "\n}\n")
