"""The Python interface. Tables come back as Polars frames, and `.to_arrow()` turns one into Arrow."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from everestdb import exports
from everestdb.curation import actions
from everestdb.curation.outcome import Outcome
from everestdb.database.queries import Database, FamilyFilter, Row
from everestdb.database.user_sql import ask
from everestdb.errors import InputError
from everestdb.inputs.known_domains import DEFAULT_ANALYSIS
from everestdb.known import reference
from everestdb.known.evaluation import Evaluation
from everestdb.known.genes import attach_genes

if TYPE_CHECKING:
    from everestdb.fiefdom.prediction import Boundaries
    from everestdb.homologues.searching import Search

Paths = str | Path | Iterable[str | Path]


def open(path: str | Path) -> "FamilyDatabase":
    """Open a finished database. Any other file raises DatabaseError."""
    return FamilyDatabase(path)


def build(paths: Paths, output: str | Path, *, rounds: int | None = None, **options: Any) -> "FamilyDatabase":
    """Find the domain families of the proteins in `paths`, or resume doing so, and open the result.

    `options` are those of the command, such as `threads=4`, `reference="pfam.tsv"`, `memory="2G"` and `force=True`.
    `on_event=print` shows progress.
    """
    from everestdb import pipeline  # Brings in numba and XGBoost.

    if rounds is not None:
        options["rounds"] = rounds
    pipeline.build(paths, output, **options)
    return FamilyDatabase(output)


def scan(families: str | Path, paths: Paths, *, clans: str | Path | None = None, **options: Any) -> pl.DataFrame:
    """The families of a database, or of a library of HMMER3 models, on the proteins in `paths`.

    The columns are like those of `domains`. `options` are `resolved=True`, `compete=False`, `with_rejected=True`,
    `threads` and `memory`.
    """
    from everestdb.database import protein_sets  # They bring in numba.
    from everestdb.scanning import sources

    return sources.scan(sources.open_families(families, clans), protein_sets.from_files(paths), **options)


def search(queries: Paths, target: Paths, *, aligned: bool = False, **options: Any) -> "Search":
    """Search sequence files or a database iteratively with each query. The result's `hits` is the table.

    Queries are proteins, Stockholm alignments or HMMs; or, if `aligned`, files of A3M or aligned FASTA.
    `options` are those of the command: `iterations`, `inclusion`, `region=(30, 250)`, `guard` and `threads`.
    """
    from everestdb.database import protein_sets  # They bring in numba.
    from everestdb.homologues import searching, starts

    return searching.search(starts.read_starts(queries, aligned), protein_sets.from_either(target), **options)


def boundaries(
    queries: Paths,
    *,
    known: Paths | None = None,
    known_domains: str | Path | None = None,
    db: str | Path | None = None,
    homologues: Paths | None = None,
    analysis: str = DEFAULT_ANALYSIS,
    **options: Any,
) -> "Boundaries":
    """Predict the queries' domain boundaries. The result has `calls`, `fragments`, `curves` and `constructs`.

    `options` are those of the command: `max_identity`, `leave_out`, `threshold`, `termini` and `threads`.
    """
    from everestdb.fiefdom.prediction import Inputs, predict  # Brings in numba.

    return predict(Inputs.read(queries, known, known_domains, db, homologues, analysis), **options)


class FamilyDatabase:
    """A finished database. It holds the file only during a call, so it needs no closing and blocks no one.

    Wherever a family is asked for, its id, your name for it, a known family's accession or PROTEIN/RESIDUE will do.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()  # A notebook may change folder.
        self._database = Database(self.path)
        self.info()

    def __repr__(self) -> str:
        totals = self.info()
        return f"<everestdb {self.path.name}: {totals['n_proteins']:,} proteins, {totals['n_families']:,} families>"

    def __enter__(self) -> "FamilyDatabase":
        return self

    def __exit__(self, *exception: object) -> None:
        """There is nothing to release; `with` works because `open` suggests it."""

    def sql(
        self,
        query: str,
        values: Sequence[Any] | Mapping[str, Any] | None = None,
        *,
        tables: Mapping[str, Any] | None = None,
    ) -> pl.DataFrame:
        """Run a read-only query. `values` fills its `?` or `$name`; `tables` names frames or files that it may use."""
        with ask(self._database, query, tables, values) as answer:
            return answer.relation.pl()

    def info(self) -> Row:
        """Counts of proteins, residues, families and domains, and of what lies beyond the reference."""
        return self._database.totals()

    def schema(self) -> pl.DataFrame:
        """A row for each column of each view, with its type and meaning."""
        return (
            self._database.frame("schema")
            .filter(kind="view")
            .select(pl.col("relation").alias("view"), "column", "type", "comment")
        )

    def families(
        self,
        search: str | None = None,
        *,
        min_size: int | None = None,
        max_size: int | None = None,
        min_confidence: float | None = None,
        source: str | None = None,
        novel: bool | None = None,
        verdict: str | None = None,
        examined: bool | None = None,
    ) -> pl.DataFrame:
        """The families that pass the filters, largest first. `search` also looks in the members' headers.

        A family that the reference did not examine is neither novel nor known: `examined=False` lists those.
        """
        where = FamilyFilter(search, min_size, max_size, min_confidence, source, novel, verdict, examined)
        self._database.check_filter(where)
        return self._database.frame("families", **vars(where)).sort("n_domains", "family", descending=[True, False])

    def novel_families(self) -> pl.DataFrame:
        """The families that the reference does not explain, most promising first, with their usual neighbours."""
        self._database.require_reference()
        return self._database.frame("novel_families", limit=None)

    def family(self, family: str) -> Row:
        """One row of the `families` view."""
        return self._database.family(family)

    def members(self, family: str) -> pl.DataFrame:
        """A family's domains, best first. `resolved`, `regions` and `known` list what else is on the same protein."""
        with self._database.held():
            found = self.family(family)
            query = "orphan_members" if found["orphaned"] else "members"
            return self._database.frame(query, family=found["family"], limit=None, offset=0)

    def alignment(self, family: str) -> pl.DataFrame:
        """A family's domains, with `aligned` as in A3M: a capital or dash a column, and insertions in lower case."""
        return pl.DataFrame(self._database.alignment(self._id(family)))

    def architectures(self, family: str) -> pl.DataFrame:
        """The architectures of a family's proteins, commonest first, each with an example."""
        return self._about(family, "family_architectures", limit=None)

    def links(self, family: str) -> pl.DataFrame:
        """A family's neighbours, and its sub- and super-domains and families."""
        return self._about(family, "links")

    def gene_neighbours(self, family: str) -> pl.DataFrame:
        """The families that recur on the genes around a family's, the most widespread first."""
        return self._about(family, "gene_neighbours")

    def protein(self, name: str) -> Row:
        """One row of `proteins`, with lists: `domains`, `resolved`, `regions`, `alternatives`, `known`, `repeats`."""
        return self._database.protein(name)

    def note(
        self, family: str, *, name: str | None = None, note: str | None = None, verdict: str | None = None
    ) -> None:
        """Store a name, a note or a verdict (accepted, doubtful or rejected). An empty string removes one."""
        self._database.save_note(family, name, note, verdict)

    def join(self, first: str, second: str) -> Outcome:
        """Two families that lie side by side become one domain."""
        return actions.join(self._database, first, second)

    def merge(self, first: str, second: str) -> Outcome:
        """Two sister families become one, with the id of the first."""
        return actions.merge(self._database, first, second)

    def cut(self, family: str, column: int) -> Outcome:
        """The columns after `column`, which counts from 1 along the consensus, become a new family."""
        return actions.cut(self._database, family, column)

    def ends(self, family: str, start: int, end: int) -> Outcome:
        """Keep these columns. A start below 1, or an end past the last, extends the model along its members."""
        return actions.ends(self._database, family, start, end)

    def drop(self, family: str, protein: str) -> Outcome:
        """Take a protein from a family or, given as NAME/START-END, one of its domains."""
        return actions.drop(self._database, family, protein)

    def undo(self) -> Outcome:
        """Take back the last note or edit."""
        return actions.undo(self._database)

    def annotate(
        self,
        table: str | Path | None = None,
        *,
        library: str | Path | None = None,
        clans: str | Path | None = None,
        analysis: str = DEFAULT_ANALYSIS,
        add: bool = False,
        **options: Any,
    ) -> int:
        """Attach the known domains of a table, or of a library of HMMER3 models, in place of any attached before, or
        `add` to them. Returns how many there are. `options` are `threads` and `memory`, for a library.
        """
        if table is not None and library is None and clans is None and not options:
            return reference.annotate(self._database, table, analysis, add=add).n_matched
        if table is not None or library is None:
            raise InputError("Give a table, or else a library and its options.")
        from everestdb.library.cache import open_library  # They bring in numba.
        from everestdb.scanning.library import annotate

        return annotate(self._database, open_library(library, clans), add=add, **options)

    def attach_genes(self, annotation: str | Path) -> str:
        """Attach the genes of a GFF3, GTF, GenBank or EMBL file, as `annotate --genes` does. Returns its summary."""
        return attach_genes(self._database, annotation)

    def evaluate(self, table: str | Path | None = None, *, analysis: str = DEFAULT_ANALYSIS) -> Evaluation:
        """Score the families against a table of known domains, or else against those attached."""
        known = None if table is None else reference.read_reference(self._database, table, analysis)
        return reference.evaluate_families(self._database, known)

    def export(
        self,
        format: str,
        path: str | Path,
        *,
        families: Iterable[str] | None = None,
        proteins: Iterable[str] | None = None,
        novel: bool = False,
        verdict: str | None = None,
        min_confidence: float | None = None,
        with_rejected: bool = False,
        resolved: bool = False,
        presence: bool = False,
        by_domain: bool = False,
        near_misses: bool = False,
        on_genome: bool = False,
        source: str | None = None,
    ) -> None:
        """Write a format of `everestdb export`, such as hmm, a3m, gff3, svg or site, with that command's options."""
        choice: dict[str, Any] = {"novel": novel, "verdict": verdict, "min_confidence": min_confidence}
        choice |= {"with_rejected": with_rejected, "resolved": resolved, "presence": presence, "by_domain": by_domain}
        choice |= {"near_misses": near_misses, "on_genome": on_genome, "source": source}
        if notice := exports.export(self._database, format, path, families, proteins, **choice):
            warnings.warn(notice, stacklevel=2)

    def add(self, paths: Paths, **options: Any) -> None:
        """Add new proteins, keeping ids and notes. `options` are those of the command, such as `threads=4`."""
        from everestdb import pipeline

        pipeline.add(self.path, paths, **options)

    def scan(self, paths: Paths, **options: Any) -> pl.DataFrame:
        """As `everestdb.scan`, with this database's families."""
        return scan(self.path, paths, **options)

    def search(self, queries: Paths, **options: Any) -> "Search":
        """As `everestdb.search`, with this database as the target."""
        return search(queries, self.path, **options)

    def boundaries(self, queries: Paths, **options: Any) -> "Boundaries":
        """As `everestdb.boundaries`, with this database's domains as known."""
        return boundaries(queries, db=self.path, **options)

    def _about(self, family: str, query: str, **values: object) -> pl.DataFrame:
        with self._database.held():
            return self._database.frame(query, family=self._id(family), **values)

    def _id(self, family: str) -> str:
        return str(self.family(family)["family"])
