"""A database drawn by hand, with one of everything that a page can show."""

from drawn import draw, long_sequences, on, write_table

import everestdb
from everestdb.database import store
from everestdb.exports.drawing.regions import KINDS

KNOWN, NOVEL, PIECE, UNEXAMINED, DOWNSTREAM, IN_ISOFORMS = (f"EV00000{n}" for n in range(1, 7))
FAMILIES = {
    KNOWN: on(range(10), 131, 260),  # It is Whole.
    NOVEL: on(range(5), 261, 400),  # Each of its domains is doubtful.
    PIECE: on(range(5, 10), 261, 330),  # Half of Halved.
    UNEXAMINED: on([10, 14], 1, 100),
    DOWNSTREAM: on([11, 15], 1, 100),  # On the next gene, and the other strand.
    IN_ISOFORMS: on([17, 18, 19], 1, 100) + on([18], 101, 200),  # p18 and p19 are of one gene.
}


def marked_database(folder, fasta):
    """The reference covers source a, whose p0 starts with a region of each kind. Source b has genes."""
    path = folder / "marked.duckdb"
    with draw(path, long_sequences(fasta), {("a", 1): range(10), ("b", 1): range(10, 20)}, FAMILIES) as connection:
        connection.execute(
            "UPDATE domain_records "
            "SET cigar = (seq_end - seq_start + 1) || 'M', confidence = if(family = ?, 0.125, 0.875)",
            [NOVEL],
        )
        connection.execute(
            "UPDATE family_records AS f SET consensus = repeat('A', s.median_length) "
            "FROM family_summaries AS s WHERE s.family = f.family"
        )
        connection.execute(
            "INSERT INTO link_records (family, link, other_family, n_sequences) VALUES (?, 'precedes', ?, 5)",
            [KNOWN, PIECE],
        )
        connection.execute("UPDATE family_records SET flags = ['disordered'] WHERE family = ?", [DOWNSTREAM])
        connection.execute("INSERT INTO fragment_records VALUES (14, true, false)")
        connection.executemany(
            "INSERT INTO region_records (sequence_id, seq_start, seq_end, kind) VALUES (0, ?, ?, ?)",
            [(20 * n + 1, 20 * n + 20, kind) for n, kind in enumerate(KINDS)],
        )
        connection.executemany(
            "INSERT INTO gene_records (source, protein, gene, contig, starts, ends, strands) "
            "VALUES ('b', ?, ?, 'c', ?, ?, ?)",
            [(f"p{n}", f"g{min(n, 18)}", [n * 9000], [n * 9000 + 3000], ["+-"[n % 2]]) for n in range(10, 20)],
        )
    database = everestdb.open(path)
    known = {"Whole": FAMILIES[KNOWN], "Halved": on(range(5, 10), 261, 400)}
    database.annotate(write_table(folder / "known.tsv", known))
    _add_orphan(database, "Lost")
    return database


def _add_orphan(database, name):
    """As a rebuild leaves a named family that it does not find again."""
    with store.writing(database.path) as connection:
        connection.execute("INSERT INTO family_notes VALUES ('EN000001', ?, 'Worth a look.', NULL)", [name])
        connection.execute("INSERT INTO note_members VALUES ('EN000001', 'old', 'c', 'old', '', 90, 11, 13, 'MKV', '')")
