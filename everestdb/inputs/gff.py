"""Reads the coding sequences of a GFF3 or GTF file, a block at a time, with Polars."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

import polars as pl

from everestdb.errors import InputError
from everestdb.inputs.genes import GENES
from everestdb.inputs.lines import Lines, excerpt
from everestdb.inputs.names import one_word, plain

FEATURE = re.compile(r"##gff-version|(?:[^\t\n]*\t){3} *\d+ *\t *\d+ *\t")

_COLUMNS = ["contig", "program", "type", "start", "end", "score", "strand", "phase", "attributes"]
_CODING = ["CDS", "start_codon", "stop_codon", "Selenocysteine"]
_OF_NO_USE = r"^\s*(?:#|$)|^[^\t]*\t[^\t]*\t(?:exon|intron|\w*(?:UTR|utr)|\w*match\w*|biological_region)\t"
_FASTA = re.compile(r"^(?:##FASTA|>)", re.MULTILINE)
_IS_GTF = r"; *(?:gene|transcript)_id +[^=]"
_DETAILS = ["ID", "Name", "gene_id", "transcript_id", "locus_tag", "product", "transl_table"]
_KEY = ["contig", "parent", "protein_id"]  # A virus's gene may be the parent of several proteins.


class Annotation(NamedTuple):
    lines: Lines
    # A row for each coding sequence: the columns of GENES, line, description, is_pseudo, and what translating needs.
    genes: pl.DataFrame
    fasta: Iterator[str] | None  # The rest of the file, if the genome is there.


def read_annotation(lines: Lines) -> Annotation:
    blocks, n_lines, fasta = lines.blocks(), 0, None
    parts, details, others = [], [], []
    is_gtf = False
    for block in blocks:
        if ("\n>" in block or block.startswith(">")) and (found := _FASTA.search(block)):
            block, fasta = block[: found.start()], itertools.chain([block[found.start() :]], blocks)
        rows = _features(lines, block, n_lines)
        n_lines += block.count("\n")
        coding = rows.filter(pl.col("type").is_in(_CODING))
        is_gtf = is_gtf or coding["attributes"].head(1).str.contains(_IS_GTF).any()
        coding = _parts(lines, coding, is_gtf)
        parts.append(coding.drop("attributes"))
        details.append(_details(coding.filter(type="CDS").unique(_KEY, keep="first", maintain_order=True), is_gtf))
        others.append(_others(rows.filter(~pl.col("type").is_in(_CODING))))
        if fasta:
            break
    if not any(map(len, details)):
        raise InputError(
            f"{lines.name} has no CDS features.",
            hint="Transcripts alone give no proteins. Find their coding sequences first, as TransDecoder does.",
        )
    named = _named(pl.concat(details).unique(_KEY, keep="first", maintain_order=True), pl.concat(others), is_gtf)
    genes = named.join(_joined(pl.concat(parts), pl.concat(others)), _KEY, maintain_order="left")
    return Annotation(lines, _with_ends(genes).with_columns(_decoded("contig", is_gtf)), fasta)


def _features(lines: Lines, block: str, n_before: int) -> pl.DataFrame:
    text = pl.col("text")
    rows = pl.DataFrame({"text": block.split("\n")}).with_row_index("line", n_before + 1)
    rows = rows.filter(~text.str.contains(_OF_NO_USE))
    rows = rows.with_columns(text.str.splitn("\t", 9).struct.rename_fields(_COLUMNS).struct.unnest()).with_columns(
        pl.col("contig", "type", "strand", "phase").str.strip_chars(" \ufeff"),
        pl.col("start", "end").str.strip_chars().cast(pl.Int64, strict=False),
    )
    is_sound = pl.col("attributes").is_not_null() & pl.col("start").is_not_null() & pl.col("end").is_not_null()
    for line, bad in rows.filter(~is_sound).select("line", "text").head(1).rows():
        raise lines.error(
            line,
            f"{excerpt(bad)} is not a feature of GFF3 or GTF.",
            hint="A feature has nine columns with tabs between them. Is the file cut off, or were tabs replaced?",
        )
    # A spreadsheet quotes the whole cell. The semicolon lets every attribute be found in the same way.
    attributes = pl.col("attributes").str.strip_chars()
    unquoted = attributes.str.strip_prefix('"').str.strip_suffix('"').str.replace_all('""', '"', literal=True)
    if rows["attributes"].str.starts_with('"').any():
        attributes = pl.when(attributes.str.starts_with('"')).then(unquoted).otherwise(attributes)
    return rows.drop("text").with_columns(attributes=";" + attributes)


def _attribute(name: str, is_gtf: bool = False) -> pl.Expr:
    pattern = rf'; {{0,2}}{name} +("[^"]*"|[^;\s]*)' if is_gtf else rf"; {{0,2}}{name}=([^;]*)"
    return pl.col("attributes").str.extract(pattern).str.strip_chars('" ').replace("", None).alias(name)


def _has(pattern: str) -> pl.Expr:
    return pl.col("attributes").str.contains(pattern)


def _parts(lines: Lines, rows: pl.DataFrame, is_gtf: bool) -> pl.DataFrame:
    """The stretches of coding sequences, each with its transcript as `parent`."""
    start, end = pl.col("start"), pl.col("end")
    is_sound = pl.col("strand").is_in(["+", "-"]) & pl.col("phase").is_in([*"012."]) & start.is_between(1, end)
    for line in rows.filter(~is_sound | (end > 2**40))["line"].head(1):
        raise lines.error(line, "a CDS needs a strand, a phase of 0, 1 or 2, and a start from 1 up to its end.")
    if is_gtf:
        ids = (_attribute(name, True).fill_null("") for name in ("gene_id", "transcript_id"))
        parent = pl.concat_list(pl.concat_str(ids, separator="\t").replace("\t", None))
    else:
        parent = _attribute("Parent").str.split(",")
    rows = rows.select(
        *("line", "contig", "type", "start", "end", "strand", "attributes"),
        pl.col("phase").replace(".", "0").cast(pl.Int32),
        _attribute("protein_id", is_gtf).fill_null(""),
        parent=parent,
        # NCBI's marks and Prodigal's are for the left and the right end, whatever the strand.
        open_left=_has(";start_range=|;partial=1[01]"),
        open_right=_has(";end_range=|;partial=[01]1"),
        in_file_order=_has(r"; ?part[= ]|trans-splicing"),
    ).explode("parent")
    if rows["parent"].has_nulls():
        rows = rows.with_columns(pl.coalesce("parent", _attribute("ID"), "line" + pl.col("line").cast(pl.String)))
    return rows


def _details(first_parts: pl.DataFrame, is_gtf: bool) -> pl.DataFrame:
    return first_parts.select(
        *_KEY,
        "line",
        *(_attribute(name, is_gtf) for name in _DETAILS),
        transl_except=pl.col("attributes").str.extract_all(r"transl_except[= ][^;]*").list.join(""),
        version=_attribute("protein_version" if is_gtf else "version", is_gtf),
        is_pseudo=_has(r'(?i); ?pseudo(?:=true| "true"|gene[= ]|;|$)'),
        is_marked=_has(";gbkey=CDS|;partial=[01]{2}"),  # Its annotator would have said so if it were partial.
        is_prodigals=_has(r"^;ID=\d+_\d+;partial="),
        no_start=_has("cds_start_NF"),
        no_end=_has("cds_end_NF"),
    )


def _others(rows: pl.DataFrame) -> pl.DataFrame:
    """Genes, transcripts and whole contigs."""
    return rows.select(
        "contig",
        "type",
        parent=_attribute("ID"),
        grandparent=pl.coalesce(_attribute("Parent"), _attribute("geneID")),
        parent_product=pl.coalesce(_attribute("product"), _attribute("description")),
        circle=pl.when(_has(";Is_circular=true")).then("end"),
    ).filter(pl.col("parent").is_not_null() | pl.col("circle").is_not_null())


def _named(details: pl.DataFrame, others: pl.DataFrame, is_gtf: bool) -> pl.DataFrame:
    """Each coding sequence under the name that its annotator's FASTA file would give it."""

    def bare(name: pl.Expr) -> pl.Expr:
        return name.str.replace(r"^(?:gene|transcript|CDS|cds|rna)[-:]|^gnl\|[^|]*\|", "")

    parents = others.unique(["contig", "parent"], keep="first", maintain_order=True)
    genes = parents.select("contig", grandparent="parent", gene_product="parent_product")
    details = details.join(parents, ["contig", "parent"], "left", maintain_order="left")
    details = details.join(genes, ["contig", "grandparent"], "left", maintain_order="left")
    own_id, tag, protein_id = pl.col("ID"), pl.col("locus_tag"), pl.col("protein_id").replace("", None)
    parent = pl.col("parent").str.replace("^.*\t", "").replace("", None)
    is_in_gene = pl.col("type").str.ends_with("gene").fill_null(False)
    prodigal = pl.when("is_prodigals").then(pl.col("contig") + own_id.str.extract(r"(_\d+)$"))
    protein = pl.coalesce(
        pl.concat_str(protein_id, pl.when(~protein_id.str.contains(".", literal=True)).then("version"), separator="."),
        protein_id,
        prodigal,
        pl.when((own_id == tag) | is_in_gene).then(pl.coalesce(tag, own_id)),
        parent,
        "gene_id",
    )
    gene = pl.coalesce(prodigal, "gene_id", "grandparent", pl.when(is_in_gene).then(parent), tag)
    names = [protein_id, bare(protein_id), tag, "transcript_id", bare(parent), bare(own_id), "Name"]
    named = details.with_columns(
        protein=bare(protein),
        gene=bare(gene),
        description=pl.coalesce("product", "parent_product", "gene_product", pl.lit("")),
        code=pl.col("transl_table"),
        other_names=pl.concat_list(names).list.drop_nulls().list.unique(maintain_order=True),
    )
    return named.select(
        *_KEY,
        *("line", "code", "is_pseudo", "is_marked", "no_start", "no_end"),
        *(_decoded(column, is_gtf) for column in ("protein", "gene")),
        _decoded("description", is_gtf, as_word=False),
        pl.col("transl_except").str.replace_all("%2C", ","),
        pl.col("other_names").list.eval(pl.element().filter(~pl.element().str.contains(r"[\s\p{Cc}]"))),
    )


def _decoded(column: str, is_gtf: bool, as_word: bool = True) -> pl.Expr:
    """As plain text. GFF3 escapes with %."""

    def decode(values: pl.Series) -> pl.Series:
        odd = values.filter(values.str.contains(r"[%\s\p{Cc}]" if as_word else r"[%\p{Cc}]")).unique()
        return values.replace(
            {text: (one_word if as_word else plain)(text if is_gtf else unquote(text)) for text in odd}
        )

    return pl.col(column).map_batches(decode, return_dtype=pl.String)


def _joined(parts: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """A row for each coding sequence, with its stretches in the order that they are read."""
    start, end, is_plus = pl.col("start"), pl.col("end"), pl.col("strand") == "+"
    cds = parts.filter(type="CDS")
    wholes = cds.group_by(_KEY, maintain_order=True).agg(
        left=start.min(), right=end.max(), is_listed=pl.col("in_file_order").any() | (is_plus.n_unique() > 1)
    )
    wholes = wholes.with_row_index("whole")
    codons = parts.filter(pl.col("type") != "CDS").drop("protein_id").join(wholes, ["contig", "parent"])
    # GTF leaves the stop codon out of the CDS.
    stops = codons.filter((start > pl.col("right")) | (end < pl.col("left")), type="stop_codon")
    stretches = pl.concat([cds.join(wholes, _KEY), stops], how="diagonal").unique(["whole", "start", "end"])
    listed = pl.col("line").cast(pl.Int64) + 2**40 * (pl.col("type") != "CDS")
    stretches = stretches.with_columns(
        order=pl.when("is_listed").then(listed).when(is_plus).then(start).otherwise(-start)
    )
    stretches = _cut_at_origin(stretches, others).sort("whole", "order", "turn")
    is_next = pl.when(is_plus).then(start == end.shift() + 1).otherwise(end == start.shift() - 1)
    is_same = (pl.col("whole") == pl.col("whole").shift()) & (pl.col("strand") == pl.col("strand").shift())
    merged = stretches.group_by((~(is_next & is_same)).fill_null(True).cum_sum().alias("run"), maintain_order=True).agg(
        pl.col("whole", "strand", "phase").first(),
        start.min(),
        end.max(),
        open_start=pl.when(is_plus).then("open_left").otherwise("open_right").first(),
        open_end=pl.when(is_plus).then("open_right").otherwise("open_left").last(),
    )
    joined = merged.group_by("whole").agg(
        pl.col("phase", "open_start").first(), pl.col("open_end").last(), starts=start, ends=end, strands="strand"
    )
    marks = codons.group_by("whole").agg(
        *((pl.col("type") == kind).any().alias(kind) for kind in ("start_codon", "stop_codon")),
        selenocysteines=pl.format("(pos:{}..{},aa:Sec)", start, end).filter(type="Selenocysteine").str.join(),
    )
    return wholes.select("whole", *_KEY).join(joined, "whole").join(marks, "whole", "left").drop("whole")


def _cut_at_origin(stretches: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """On a circle, GFF3 counts on beyond the last base."""
    circles = others.select("contig", "circle").drop_nulls().unique("contig")
    start, end, circle = pl.col("start"), pl.col("end"), pl.col("circle")
    stretches = stretches.join(circles, "contig", "left").with_columns(turn=0)
    before = stretches.filter((start <= circle).fill_null(True)).with_columns(end=pl.min_horizontal(end, circle))
    beyond = stretches.filter(end > circle).with_columns(
        start=pl.max_horizontal(start - circle, 1), end=end - circle, turn=pl.when(strand="+").then(1).otherwise(-1)
    )
    return pl.concat([before, beyond])


def _with_ends(genes: pl.DataFrame) -> pl.DataFrame:
    def partial(is_open: pl.Expr, codon: str) -> pl.Expr:
        return pl.when(is_open).then(True).when(pl.col("is_marked") | pl.col(codon)).then(False)

    return genes.with_columns(
        partial_start=partial(pl.col("open_start") | pl.col("no_start") | (pl.col("phase") > 0), "start_codon"),
        partial_end=partial(pl.col("open_end") | pl.col("no_end"), "stop_codon"),
        transl_except=pl.concat_str("transl_except", "selenocysteines", ignore_nulls=True),
    ).select(*GENES, "line", "description", "is_pseudo", "is_marked", "code", "transl_except")
