"""Store what every list and page needs: unique protein names, labels, counts and matches to the reference."""

from collections.abc import Callable, Iterator

import polars as pl

from everestdb.inputs.names import qualified
from everestdb.known.evaluation import best_matches
from everestdb.staging.contract import Output, Step, stage

# Applied in order to the rest of a header, leaving the protein's name in words.
HEADER_CLEANING = (
    (r".*\b(?:ORF\s+type:|type:\w+ len:).*", ""),  # TransDecoder
    (
        r'.*\bproduct="([^"]*)".*|.*\bName:"(?:Similar to )?([^"(]*).*|.*\bSGDID:[^"]*"([^";]*).*',
        "$1$2$3",
    ),  # WormBase, MAKER, SGD
    (r"^\| Symbols?:[^|]*\|([^|]*).*", "$1"),  # TAIR
    (r".*\[protein=(.*?)\](?: \[.*)?$", "$1"),  # NCBI translated coding sequences
    (r".*\bdescription:", ""),  # Ensembl
    (r"^(?:pep |# ).*", ""),  # Ensembl without a description, and Prodigal
    (r"(?:^|\s)\[?\w+=.*", ""),  # UniProt's OS= and the like
    (r"(?:^|\s)\[(?:\[\w+\])?[^\[]*\]$", ""),  # NCBI's organism
    (r"^MULTISPECIES: |\s\(Fragments?\)|, partial$|,? isoform \S+$", ""),
    (r"(?:^|\s)(?:\S+:\d+-\d+|\S*\||[A-Za-z_]{2,}:\d)\S*", ""),  # Places and scores.
)
SAYS_NOTHING = (
    r"(?i)hypothetical|uncharacteri[sz]ed|unknown|unnamed|^(?:predicted |putative )?protein$|^\W*$"
    r"|^\S*\d{4}\S*(?: protein)?$"  # Only a locus tag.
)
LONG_DESCRIPTION = r"^(.{55}[^\s,;]{0,15}).{12,}$"
COMMON_WORD_SHARE = 0.3  # A word counts for a description when more members than this use it, and against it otherwise.
PART_OF_PROTEIN = 0.65  # A family that covers less of its proteins is labelled with its place in them.

NO_IDENTITIES = pl.DataFrame(schema={"family": pl.String, "identity": pl.Float32})


@stage(
    reads=[
        *("sequences", "protein_records", "domain_records", "alternative_records"),
        *("reference_domains", "examined_proteins", "genes"),
    ],
    writes=[
        "qualified_names",
        "family_summaries",
        "reference_matches",
        "family_novelty",
        "family_identities",
        "totals",
    ],
)
def summarise(step: Step) -> Iterator[Output]:
    for table, rows in summaries(step.read_stored).items():
        step.delete(table)
        yield table, rows


def summaries(read: Callable[..., pl.DataFrame], identities: pl.DataFrame = NO_IDENTITIES) -> dict[str, pl.DataFrame]:
    """The whole content of each summary table. `read` runs a query of sql/stages, with frames as its tables.

    `identities` are rows of `family_identities` that still hold, since working them out is most of the cost.
    """
    members, reference = read("summary_members"), read("summary_reference")
    names, novelty = read("summary_names"), read("summary_novelty")
    kept = identities.join(novelty.filter("novel"), "family", "semi")
    fresh = read("summary_identities", family_novelty=novelty.join(kept, "family", "anti"))
    return {
        "qualified_names": names.with_columns(qualified(names)).filter(pl.col("qualified") != pl.col("protein")),
        "family_summaries": pl.concat([_counts(members), labels(members), read("summary_genes")], how="align"),
        "reference_matches": _matches(members if reference.height else members.clear(), reference),
        "family_novelty": novelty,
        "family_identities": pl.concat([kept, fresh]).sort("family"),
        "totals": read("summary_totals"),
    }


def labels(members: pl.DataFrame) -> pl.DataFrame:
    """Each family's most typical description, with its place in the protein; failing that, its first member."""
    start, end, length = pl.col("seq_start"), pl.col("seq_end"), pl.col("protein_length")
    middle = (start + end) / 2 / length
    place = (
        pl.when(((end - start + 1) / length).median() >= PART_OF_PROTEIN)
        .then(pl.lit(""))
        .when(middle.quantile(0.75) < 0.45)
        .then(pl.lit(", N-terminal"))
        .when(middle.quantile(0.25) > 0.55)
        .then(pl.lit(", C-terminal"))
        .otherwise(pl.lit(", part"))
    )
    return (
        members.group_by("family")
        .agg(place=place, example=pl.format("like {}/{}-{}", "protein", start, end).first())
        .join(_typical_descriptions(members), on="family", how="left")
        .select(
            "family",
            label=pl.coalesce(pl.col("description").str.replace(LONG_DESCRIPTION, "$1…") + pl.col("place"), "example"),
        )
    )


def _typical_descriptions(members: pl.DataFrame) -> pl.DataFrame:
    cleaned = pl.col("description")
    for pattern, replacement in HEADER_CLEANING:
        cleaned = cleaned.str.replace_all(pattern, replacement)
    uses, words = pl.col("uses"), pl.col("description").str.to_lowercase().str.extract_all(r"\w+").list.unique()
    return (
        members.unique(["family", "sequence_id", "description"])
        .group_by("family", description=cleaned.str.strip_chars())
        .agg(uses=pl.len())
        .filter(~pl.col("description").str.contains(SAYS_NOTHING))
        .with_columns(word=words, n_described=uses.sum().over("family"))
        .explode("word")
        .with_columns(word_uses=uses.sum().over("family", "word"))
        .group_by("family", "description", "uses", "n_described")
        .agg(pl.col("word_uses").sum(), n_words=pl.len())
        .with_columns(typical=pl.col("word_uses") / pl.col("n_described") - COMMON_WORD_SHARE * pl.col("n_words"))
        .sort("typical", "uses", "description", descending=[True, True, False])
        .unique("family", keep="first")
        .select("family", "description")
    )


def _counts(members: pl.DataFrame) -> pl.DataFrame:
    return members.group_by("family").agg(
        n_domains=pl.len(),
        n_proteins=pl.struct("source", "protein").n_unique(),
        n_sequences=pl.col("sequence_id").n_unique(),
        n_sources=pl.col("source").n_unique(),
        median_length=(pl.col("seq_end") - pl.col("seq_start") + 1).median().cast(pl.Int32),
    )


def _matches(members: pl.DataFrame, reference: pl.DataFrame) -> pl.DataFrame:
    unique_name = pl.concat_str("protein", "source", separator=" ")
    names = reference.group_by(reference_family="family").agg(pl.col("reference_name").min())
    matches = best_matches(members.with_columns(protein=unique_name), reference.with_columns(protein=unique_name))
    return matches.join(names, on="reference_family", how="left").sort("family")
