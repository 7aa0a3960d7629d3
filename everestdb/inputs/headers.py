"""What FASTA headers say of a protein's gene, its place and its ends."""

import polars as pl

from everestdb.inputs.genes import gene_frame, n_codons

SHARED_STRETCH = 20  # Identical residues that confirm a symbol, which paralogues may share too.

_NAME, _TEXT, _RESIDUES = pl.col("protein"), pl.col("description"), pl.col("residues")
_PRODIGAL = r"^# (?<start>[0-9]{1,12}) # (?<end>[0-9]{1,12}) # (?<strand>-?1) #"
_ENSEMBL = r"^pep(?::\w+)? \w+:[^: ]*:(?<contig>\S+):(?<start>[0-9]{1,12}):(?<end>[0-9]{1,12}):(?<strand>-?1) "


def genes_in_headers(proteins: pl.DataFrame) -> pl.DataFrame:
    """A row of GENES for each protein whose header says anything."""
    found = proteins.with_columns(*_place(), *_partial_ends(), gene=_gene_id(), other_names=_other_names())
    found = found.join(_symbols(found.filter(pl.col("gene").is_null())), "protein", "left", maintain_order="left")
    # Ensembl gives the span of the transcript, which is that of the protein only if it has nothing else.
    is_placed = (n_codons() - _RESIDUES.str.len_bytes()).is_between(0, 1)
    found = found.with_columns(
        *(pl.when(is_placed).then(column).alias(column) for column in ("contig", "starts", "ends", "strands", "phase")),
        gene=pl.coalesce("gene", "symbol"),
    )
    return gene_frame(found).filter(pl.any_horizontal(pl.exclude("protein").is_not_null()))


def _gene_id() -> pl.Expr:
    return pl.coalesce(
        pl.when(_TEXT.str.contains(_PRODIGAL)).then(_NAME),
        _TEXT.str.extract(r"(?:^| )gene:(\S+)"),  # Ensembl
        _NAME.str.extract(r"\|(ENS[A-Z]*G\d+[.\d]*)\|"),  # GENCODE
        _TEXT.str.extract(r"\[locus_tag=([^\]]+)\]"),  # NCBI
        _TEXT.str.extract(r"(GeneID[=:]\d+)").str.replace("=", ":"),
        _TEXT.str.extract(r"parent=(FBgn\d+)"),  # FlyBase
        _NAME.str.extract(r"^(.+_g\d+)_i\d+(?:\.p\d+)?$"),  # Trinity
        _TEXT.str.extract(r"^(?:GENE\.)?(\S+)~~\S+\s+ORF"),  # TransDecoder
        _NAME.str.extract(r"^(.*g\d+)\.t\d+$"),  # BRAKER and AUGUSTUS
    )


def _symbols(proteins: pl.DataFrame) -> pl.DataFrame:
    """UniProt's GN= and the like, where they are the same gene's rather than just the same word."""
    organism = pl.coalesce(_TEXT.str.extract(r"\bOX=(\d+)"), _TEXT.str.extract(r"\bOS=(.+?)(?: [A-Z]{2}=|$)"))
    accession = _NAME.str.extract(r"^(?:sp|tr)\|([^|-]+)")
    symbol = _TEXT.str.extract(r"(?:^|[ \[])(?:GN|gene|locus)=([^\s\];]+)")
    symbol = pl.when(organism.drop_nulls().n_unique() > 1).then(symbol + "_" + organism).otherwise(symbol)
    has_isoforms = _NAME.str.contains(r"^\w+\|\w+-\d").any().over(accession)
    named = proteins.select("protein", "residues", symbol=symbol.fill_null(pl.when(has_isoforms).then(accession)))
    named = named.drop_nulls().sort(_RESIDUES.str.len_bytes(), "residues", "protein", descending=True)
    confirmed, seen = [], {}  # type: ignore[var-annotated]
    for residues, name in named.select("residues", "symbol").iter_rows():
        isoforms = seen.setdefault(name, [])
        starts = range(0, max(1, len(residues) - SHARED_STRETCH + 1), SHARED_STRETCH // 2)
        stretches = (residues[start : start + SHARED_STRETCH] for start in starts)
        confirmed.append(not isoforms or any(stretch in other for stretch in stretches for other in isoforms[:20]))
        isoforms += [residues] * confirmed[-1]
    return named.filter(pl.Series(confirmed, dtype=pl.Boolean)).select("protein", "symbol")


def _place() -> list[pl.Expr]:
    prodigal, ensembl = (_TEXT.str.extract_groups(pattern).struct for pattern in (_PRODIGAL, _ENSEMBL))
    start, end, strand = (pl.coalesce(prodigal[field], ensembl[field]) for field in ("start", "end", "strand"))
    return [
        pl.coalesce(ensembl["contig"], _NAME.str.replace(r"_\d+$", "")).alias("contig"),
        pl.concat_list(start.cast(pl.Int64)).alias("starts"),
        pl.concat_list(end.cast(pl.Int64)).alias("ends"),
        pl.concat_list(strand.replace({"1": "+", "-1": "-"})).alias("strands"),
        pl.when(start.is_not_null()).then(0).alias("phase"),
    ]


def _partial_ends() -> list[pl.Expr]:
    # Prodigal's two digits are for the left and the right edge of the contig.
    edges = _TEXT.str.extract(r"^# .*\bpartial=([01]{2})")
    edges = pl.when(_TEXT.str.contains("# -1 #", literal=True)).then(edges.str.reverse()).otherwise(edges)
    orf_type = _TEXT.str.extract(r"\btype:(complete|internal|[35]prime_partial)")  # TransDecoder
    primes = _TEXT.str.extract(r"\[partial=([35',]+)\]")  # NCBI
    ends = pl.coalesce(
        edges,
        orf_type.replace({"complete": "00", "internal": "11", "5prime_partial": "10", "3prime_partial": "01"}),
        pl.format("{}{}", *(primes.str.contains(end).cast(pl.Int8) for end in "53")),
        # These do not say which end. One that starts with methionine has probably kept its start.
        pl.when(_TEXT.str.contains(r"\(Fragments?\)|, partial(?: \[|$)")).then(
            pl.when(_RESIDUES.str.starts_with("M")).then(pl.lit("01")).otherwise(pl.lit("11"))
        ),
    )
    return [ends.str.starts_with("1").alias("partial_start"), ends.str.ends_with("1").alias("partial_end")]


def _other_names() -> pl.Expr:
    patterns = (r"\[locus_tag=([^\]]+)\]", r"\[protein_id=([^\]]+)\]", r" transcript:(\S+)")
    names = pl.concat_list(_TEXT.str.extract(pattern) for pattern in patterns).list.drop_nulls()
    return pl.when(names.list.len() > 0).then(names)
