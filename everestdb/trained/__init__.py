"""The trained files: the selector's, from benchmarks/train_selector.py, and one from benchmarks/train_context.py."""

from pathlib import Path

FOLDER = Path(__file__).parent
MANIFEST = FOLDER / "manifest.json"
ROUNDS = 2  # The models of later rounds are like those of the second.


def ends_file(round: int) -> Path:
    return FOLDER / f"ends_{min(round, ROUNDS)}.npy"


def candidates_file(round: int) -> Path:
    return FOLDER / f"candidates_{min(round, ROUNDS)}.ubj"


def choice_file() -> Path:
    return FOLDER / "choice.ubj"


def confidence_file() -> Path:
    return FOLDER / "confidence.json"


def context_file() -> Path:
    return FOLDER / "context.npz"


def all_files() -> list[Path]:
    """Of the selector."""
    of_rounds = (file(round) for round in range(1, ROUNDS + 1) for file in (ends_file, candidates_file))
    return [*of_rounds, choice_file(), confidence_file()]
