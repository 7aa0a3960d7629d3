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
# Pairwise alignments; the first models' hits, counted once, by their model's size, or only if they span it; and the
# latest models' weak hits. Close relatives share whole proteins, so it is the remote ones that show a joint.
STRETCH_KINDS = ("pair", "model", "large", "whole", "remote")
CHANNELS = (
    *LETTER_CLASSES,
    "masked",
    "outside",
    *(f"{kind}_track_{measure}" for kind in STRETCH_KINDS for measure in ("depth", "starts", "stops")),
    "repeat",
    "repeat_unit",
)


def build_tracks(
    sequences: Sequences, blocks: Mapping[str, Iterable[pl.DataFrame]], repeats: pl.DataFrame, explained: pl.DataFrame
) -> np.ndarray:
    """Bytes by bin and CHANNELS.

    For each of STRETCH_KINDS, `blocks` has rows of sequence_id, start and stop, with weights in a column of that name.
    What is `explained` already lies outside, as if the protein ended there.
    """
    result = np.zeros((len(sequences.residues) // tracks.BIN + 1, len(CHANNELS)), np.uint8)
    values = np.zeros((END + 1, len(LETTER_CLASSES) + 2), np.int64)
    for channel, letters in enumerate(LETTER_CLASSES.values()):
        values[[LETTERS.index(letter) for letter in letters], channel] = 255
    masked, outside = CHANNELS.index("masked"), CHANNELS.index("outside")
    values[UNKNOWN, masked] = values[END, outside] = 255
    tracks.add_letters(sequences.residues, values, result, 0)
    for kind in STRETCH_KINDS:  # One at a time, because the counts are large.
        channel = CHANNELS.index(f"{kind}_track_depth")
        tracks.add_stretches(_counted(blocks[kind], kind, sequences, len(result)), result, channel)
    of_repeats = [CHANNELS.index("repeat"), CHANNELS.index("repeat_unit")]
    for start, stop, unit in zip(*sequences.spans(repeats), repeats["unit_length"], strict=True):
        result[start // tracks.BIN : stop // tracks.BIN, of_repeats] = 255, min(255, unit)
    for start, stop in zip(*sequences.spans(explained), strict=True):
        result[start // tracks.BIN : stop // tracks.BIN] = 255 * (np.arange(len(CHANNELS)) == outside)
    return result


def _counted(blocks: Iterable[pl.DataFrame], kind: str, sequences: Sequences, n_bins: int) -> np.ndarray:
    counts = np.zeros((n_bins, 2), np.int32)
    for block in blocks:
        tracks.count_stretches(*sequences.spans(block), block[kind].cast(pl.Int32).to_numpy(writable=True), counts)
    return counts
