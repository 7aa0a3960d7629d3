"""The selector's trained files, which benchmarks/train_selector.py makes."""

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


def all_files() -> list[Path]:
    of_rounds = (file(round) for round in range(1, ROUNDS + 1) for file in (ends_file, candidates_file))
    return [*of_rounds, choice_file(), confidence_file()]
