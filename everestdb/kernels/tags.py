"""What expression vectors add to a protein's ends. Unrelated constructs share it, and it is no sign of kinship."""

import numpy as np
import polars as pl

TAGS = {
    "His": "H{6,}",
    "FLAG": "DYK[DH][DH]D[DG][KD]",
    "Strep II": "WSHPQFEK",
    "Myc": "EQKLISEEDL",
    "HA": "YPYDVPDYA",
    "V5": "GKPIPNPLLGLDST",
    "T7": "MASMTGGQQMG(?:RGS|RD)?",
    "S": "KETAAAKFERQHMDS",
    "Avi": "GLNDIFEAQKIEWHE",
    "thrombin site": "LVPRGS",
    "TEV site": "ENLYFQ[GS]",
    "3C site": "LEVLFQGP",
    "enterokinase site": "[GHTVY]DDDDK",
    "factor Xa site": "[GS]HIEGR",
}
MAX_LINKER = 20  # Between two tags, or a tag and the protein's end.
LONGEST = 120

_TAG, _LINKER = f"(?:{'|'.join(TAGS.values())})", f".{{0,{MAX_LINKER}}}?"


def tagged_ends(residues: pl.Series) -> np.ndarray:
    """For each sequence, the residues of tags and their linkers at its start and at its end."""
    has_tag = residues.str.contains(_TAG)  # Anywhere, which is three times as quick to ask.
    tagged, lengths = residues.filter(has_tag), np.zeros((len(residues), 2), np.int64)
    ends = (
        tagged.str.head(LONGEST).str.extract(f"^(?:{_LINKER}{_TAG})+", 0),
        tagged.str.tail(LONGEST).str.extract(f"(?:{_TAG}{_LINKER})+$", 0),
    )
    lengths[has_tag.to_numpy()] = np.column_stack([end.str.len_bytes().fill_null(0).to_numpy() for end in ends])
    return lengths
