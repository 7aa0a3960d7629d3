import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="SLURM and binding to cores are Linux's.")


def limits(before="", **environment):
    code = f"{before}\nfrom everestdb.engine.machine import *\nprint(available_cores(), available_memory())"
    # A command that ran in this process has set the size of the pool.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("POLARS_")}
    return [int(n) for n in subprocess.check_output([sys.executable, "-c", code], env=inherited | environment).split()]


def test_a_slurm_job_keeps_to_its_allocation():
    cores, memory = limits(SLURM_CPUS_ON_NODE="1", SLURM_MEM_PER_NODE="1500")
    assert cores == 1
    assert 1200 * 2**20 < memory <= 1500 * 2**20


def test_a_process_bound_to_one_core_uses_one():
    assert limits("import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])")[0] == 1
