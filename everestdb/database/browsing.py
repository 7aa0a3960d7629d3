"""What the terminal browser needs beyond the query layer: boundaries, warnings and finding a name."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from everestdb.database.queries import Database, Row

END_RADIUS = 20  # FIEFDom counts a boundary as right within this many residues.
FEW_SEQUENCES = 5
LOW_CONFIDENCE = 0.5
UNEVEN_LENGTHS = 2  # The ratio of the ninth decile to the first.


@dataclass
class Distribution:
    """How many domains have each value."""

    counts: dict[int, int] = field(default_factory=dict)

    def quantile(self, share: float) -> int:
        needed, seen = share * sum(self.counts.values()), 0
        for value, n in sorted(self.counts.items()):
            seen += n
            if seen >= needed:
                return value
        return 0

    def binned(self, lows: Sequence[int]) -> list[int]:
        """The count from each of `lows` up to the next. The first bin also takes what is below it."""
        bins = [0] * len(lows)
        for value, n in self.counts.items():
            bins[max(0, bisect_right(lows, value) - 1)] += n
        return bins


Spread = dict[str, Distribution]


def spread(database: Database, family: str) -> Spread:
    """The measures of sql/queries/family_spread.sql, over all the family's domains."""
    measures: Spread = defaultdict(Distribution)
    for row in database.rows("family_spread", family=family):
        measures[row["measure"]].counts[row["value"]] = row["n"]
    return measures


def warnings(family: Row, lengths: Distribution) -> list[str]:
    """Reasons to look twice at a family."""
    found = [flag.replace("_", " ") for flag in family["flags"]]
    if min(family["n_sequences"], family.get("n_genes") or family["n_sequences"]) < FEW_SEQUENCES:
        found.append("few sequences")
    if family["confidence"] < LOW_CONFIDENCE:
        found.append("low confidence")
    if lengths.quantile(0.9) > UNEVEN_LENGTHS * lengths.quantile(0.1):
        found.append("uneven lengths")
    return found


def boundary_curve(protein: Row) -> list[float]:
    """For each residue, the share of the protein's domain ends that are near it, alternative domains included.

    An end counts in full at its own residue, and fades to nothing at END_RADIUS. The curve sums up the database's own
    calls: it is not an independent prediction.
    """
    ends = [span[end] - 1 for span in protein["domains"] + protein["alternatives"] for end in ("seq_start", "seq_end")]
    shares = [0.0] * protein["length"]
    for end in ends:
        for index in range(max(0, end - END_RADIUS), min(len(shares), end + END_RADIUS)):
            shares[index] += (1 - abs(index - end) / END_RADIUS) / len(ends)
    return shares


def proteins_named(database: Database, words: Iterable[str]) -> set[str]:
    """Those of the words that name a protein."""
    return {row["protein"] for row in database.rows("proteins_named", names=list(words))}
