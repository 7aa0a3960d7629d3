"""What the server that forks the children of test_faults.py does beforehand. It must start no thread."""

import pytest  # noqa: F401

from everestdb.kernels.fitting import evenly
from everestdb.pipeline import job, plans  # noqa: F401

evenly(1, 1)
