"""The selector's trained files, which benchmarks/train_selector.py makes."""

from pathlib import Path

FOLDER = Path(__file__).parent
ROUNDS = 2  # The models of later rounds are like those of the second.


def ends_file(round: int) -> Path:
    return FOLDER / f"ends_{min(round, ROUNDS)}.npy"


def candidates_file(round: int) -> Path:
    return FOLDER / f"candidates_{min(round, ROUNDS)}.ubj"


def choice_file() -> Path:
    return FOLDER / "choice.ubj"


def confidence_file() -> Path:
    return FOLDER / "confidence.json"
