"""Everything known along the sequences that could tell where a domain begins or ends."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from everestdb.kernels import tracks
from everestdb.kernels.alphabet import END, LETTERS, UNKNOWN, Sequences

LETTER_CLASSES = {
    "hydrophobic": "ILVFM",
    "aromatic": "FWYH",
    "cysteine": "C",
    "flexible": "PS",
    "glycine": "GND",
    "charged": "EKQR",
}
STRETCH_KINDS = ("pair", "model")
CHANNELS = (
    *LETTER_CLASSES,
    "masked",
    "outside",
    *(f"{kind}_{measure}" for kind in STRETCH_KINDS for measure in ("depth", "starts", "stops")),
    "repeat",
    "repeat_unit",
)


def build_tracks(
    sequences: Sequences, stretches: Mapping[str, Iterable[pl.DataFrame]], repeats: pl.DataFrame
) -> np.ndarray:
    """Bytes by bin and CHANNELS. `stretches` has blocks of sequence_id, start and stop for each of STRETCH_KINDS."""
    result = np.zeros((len(sequences.residues) // tracks.BIN + 1, len(CHANNELS)), np.uint8)
    values = np.zeros((END + 1, len(LETTER_CLASSES) + 2), np.int64)
    for channel, letters in enumerate(LETTER_CLASSES.values()):
        values[[LETTERS.index(letter) for letter in letters], channel] = 255
    values[UNKNOWN, CHANNELS.index("masked")] = values[END, CHANNELS.index("outside")] = 255
    tracks.add_letters(sequences.residues, values, result, 0)
    for kind in STRETCH_KINDS:
        counts = np.zeros((len(result), 2), np.int32)
        for block in stretches[kind]:
            tracks.count_stretches(*sequences.spans(block), counts)
        tracks.add_stretches(counts, result, CHANNELS.index(f"{kind}_depth"))
    of_repeats = [CHANNELS.index("repeat"), CHANNELS.index("repeat_unit")]
    for start, stop, unit in zip(*sequences.spans(repeats), repeats["unit_length"], strict=True):
        result[start // tracks.BIN : stop // tracks.BIN, of_repeats] = 255, min(255, unit)
    return result
