"""The builds that the selector learns from, and the clans that it never sees.

A family looks different in one genome, among its orthologues and in a small hand-picked file, so the same labelled
proteins are built in several companies.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from everestdb.inputs.proteins import read_proteins

LISTERIA, CHLOROBIUM = "pfam27_listeria_ivanovii", "ips_chlorobium_luteolum"
ARCHAEON = "ips_methanobacterium_paludis"
PROKARYOTES = (LISTERIA, "pfam27_listeria_grayi", CHLOROBIUM, "ips_chlorobium_chlorochromatii", ARCHAEON)
HUMAN_AND_YEAST, WORM, MICROSPORIDIA = "pfam31_proteomes", "pfam34_worm", "pfam34_microsporidia"
SOURCES = (HUMAN_AND_YEAST, WORM, MICROSPORIDIA, *PROKARYOTES)
HELD_OUT_ONE_IN = 5
# Zinc fingers, propellers, ankyrins and EF hands would be most of the held-out domains, and no new family is so large.
NEVER_HELD_OUT = ["CL0361", "CL0186", "CL0465", "CL0220"]
MASKED = ("prokaryotes", "three_prokaryotes", "human")  # Also built with some clans given, as with --library.
N_SMALL, SMALL_FAMILIES, SMALL_MEMBERS, SMALL_BACKGROUND = 8, 60, 12, 240


def checksums(names: pl.Series, salt: str = "") -> pl.Series:
    return pl.Series([zlib.crc32(f"{salt}{name}".encode()) for name in names], dtype=pl.UInt32)


def shuffled(rows: pl.DataFrame, column: str, salt: str) -> pl.DataFrame:
    """In an order that no library's version can change."""
    keys = [zlib.crc32(str(key).encode()) for key in checksums(rows[column], salt)]
    return rows.with_columns(key=pl.Series(keys)).sort("key", column).drop("key")


def labelled_domains(data: Path, name: str) -> pl.DataFrame:
    """protein, seq_start, seq_end, family, name, is_held_out and Pfam 34's clan. A lone family is its own clan."""
    options = {"separator": "\t", "infer_schema": False, "quote_char": None}
    clans = pl.read_csv(data / "Pfam34.clans.tsv.gz", has_header=False, columns=[0, 1], **options)
    clans.columns = ["family", "current"]
    domains = (
        pl.read_csv(data / f"{name}.domains.tsv.gz", **options)
        .join(clans, "family", "left", maintain_order="left")
        .select(
            "protein",
            seq_start=pl.col("start").cast(pl.Int32),
            seq_end=pl.col("end").cast(pl.Int32),
            family="family",
            name="name",
            clan=pl.coalesce("current", "clan", "family"),
        )
    )
    is_drawn = checksums(domains["clan"]) % HELD_OUT_ONE_IN == 0
    return domains.with_columns(is_held_out=is_drawn & ~domains["clan"].is_in(NEVER_HELD_OUT))


def training_sets(data: Path) -> Iterator[tuple[str, pl.DataFrame, pl.DataFrame]]:
    """Each build's name, its proteins, and their known domains, held-out clans included."""
    proteins = pl.concat(
        read_proteins(data / f"{name}.fasta.gz").proteins.select("protein", "residues", "description", set=pl.lit(name))
        for name in SOURCES
    )
    domains = pl.concat(labelled_domains(data, name) for name in SOURCES)

    def of(*sets: str) -> pl.DataFrame:
        return proteins.filter(pl.col("set").is_in(sets))

    is_yeast = pl.col("description").str.contains("YEAST")
    taught = domains.filter(~pl.col("is_held_out"))
    builds = {
        "human_and_yeast": of(HUMAN_AND_YEAST),
        "microsporidia": _whole_families(of(MICROSPORIDIA), taught, 3),
        "few_microsporidia": shuffled(of(MICROSPORIDIA).join(taught, "protein", "semi"), "protein", "few")[:7000],
        "worm": shuffled(of(WORM), "protein", "worm")[:9000],
        "human": shuffled(of(HUMAN_AND_YEAST).filter(~is_yeast), "protein", "human")[:6000],
        "prokaryotes": of(*PROKARYOTES),
        "yeast": of(HUMAN_AND_YEAST).filter(is_yeast),
        "three_prokaryotes": of(LISTERIA, CHLOROBIUM, ARCHAEON),
    }
    mixed = pl.concat(
        [of(HUMAN_AND_YEAST, *PROKARYOTES), builds["worm"], shuffled(of(MICROSPORIDIA), "protein", "")[:6000]]
    )
    builds |= {f"small_{k}": small_set(mixed, taught, str(k)) for k in range(N_SMALL)}
    for name, chosen in builds.items():
        yield name, chosen["protein", "residues"], domains.join(chosen, "protein", "semi", maintain_order="left")


def small_set(proteins: pl.DataFrame, domains: pl.DataFrame, salt: str) -> pl.DataFrame:
    """A few members each of families that have several neighbours, among other proteins."""
    members = domains.join(proteins, "protein", "semi").select("protein", "family").unique()
    sizes = (
        members.join(members, "protein")
        .group_by("family")
        .agg(pl.col("protein", "family_right").n_unique())
        .filter(pl.col("protein") >= SMALL_MEMBERS, pl.col("family_right") >= 3)
    )
    chosen = members.join(shuffled(sizes, "family", salt)[:SMALL_FAMILIES], "family", "semi")
    names = shuffled(chosen, "protein", salt).group_by("family").head(SMALL_MEMBERS)["protein"]
    names = pl.concat([names, shuffled(proteins, "protein", f"background {salt}")["protein"][:SMALL_BACKGROUND]])
    return proteins.filter(pl.col("protein").is_in(names.implode()))


def _whole_families(proteins: pl.DataFrame, domains: pl.DataFrame, one_in: int) -> pl.DataFrame:
    """All the proteins of some families, so that they have as many orthologues as in the whole set."""
    chosen = domains.filter(checksums(domains["family"], "part") % one_in == 0)
    return proteins.join(chosen, "protein", "semi", maintain_order="left")


def write_fasta(proteins: pl.DataFrame, path: Path) -> Path:
    path.write_text("".join(f">{name}\n{residues}\n" for name, residues in proteins["protein", "residues"].rows()))
    return path
