"""Step 1: a representative for each set of near-copies, with their isoforms and fragments behind it."""

from collections.abc import Iterator
from dataclasses import astuple

import numpy as np
import polars as pl

from everestdb.kernels.alphabet import LETTERS, Sequences
from everestdb.kernels.copies import Likeness, representatives
from everestdb.kernels.fragments import SLACK, containers
from everestdb.kernels.isoforms import NO_GENE, Splicing, highest_connected, isoform_pairs
from everestdb.kernels.words import word_table
from everestdb.staging.contract import Output, Step, parameter, parameters, stage
from everestdb.staging.fragments import Fragments, cut_ends, whole_relatives
from everestdb.staging.sequences import all_masked, all_sequences

IS_PARTIAL = pl.col("partial_start") | pl.col("partial_end")


@parameters("redundancy")
class NearCopies:
    min_shared_words: float = parameter(
        0.5, "The share of its words of four that a near-copy has: about 85% identity.", most=1
    )
    max_unshared_run: int = parameter(40, "A longer stretch with no word in common could be a domain of its own.")
    min_length_ratio: float = parameter(
        0.9, "A much shorter sequence ends elsewhere, which is evidence of a domain's end.", most=1
    )


@parameters("isoforms")
class Isoforms:
    min_named_identical: int = parameter(20, "Proteins of one gene that share less cannot confirm each other.")
    min_identical: int = parameter(50, "Residues that unnamed isoforms share. A tag or a linker is shorter.")
    min_share: float = parameter(0.3, "Of the shorter one. Unrelated proteins can share one young domain.", most=1)
    identical_per_substitution: int = parameter(200, "Paralogues have more substitutions than sequencing errors make.")


@stage(reads=["sequences", "loci"], writes=["representatives", "sequence_genes", "isoform_records", "fragment_records"])
def redundancy(step: Step, near: NearCopies, isoforms: Isoforms, fragments: Fragments) -> Iterator[Output]:
    sequences, masked, loci = all_sequences(step), all_masked(step), step.read("loci")
    longest, gene = isoforms_and_genes(sequences, masked.residues, loci, Splicing(*astuple(isoforms)))
    chosen, ends = copies_and_fragments(sequences, masked.residues, loci, longest, Likeness(*astuple(near)))
    chosen, ends = with_remote_relatives(step, masked, chosen, ends, fragments)
    ids = pl.DataFrame({"sequence_id": np.arange(len(chosen))})
    yield "representatives", ids.with_columns(representative_id=chosen)
    yield "sequence_genes", ids.with_columns(gene_id=gene)
    step.delete("isoform_records")
    yield "isoform_records", ids.with_columns(longest_id=longest).filter(pl.col("longest_id").is_duplicated())
    step.delete("fragment_records")
    yield "fragment_records", ends.filter(IS_PARTIAL).drop("is_marked")


def isoforms_and_genes(
    sequences: Sequences, masked: np.ndarray, loci: pl.DataFrame, rule: Splicing
) -> tuple[np.ndarray, np.ndarray]:
    """For each sequence, the longest that it is an isoform of, and the longest of its gene, alike or not."""
    rows = loci.select("source_id", pl.col("named_id").fill_null(NO_GENE), "sequence_id").cast(pl.Int64)
    largest_source = np.bincount(rows["source_id"], sequences.lengths[rows["sequence_id"]]).max()
    pairs = isoform_pairs(sequences, masked, rows.to_numpy(order="c", writable=True), word_table(largest_source), rule)
    named = loci.drop_nulls("named_id").select("sequence_id", longest=pl.col("sequence_id").first().over("named_id"))
    ranks = np.argsort(np.argsort(sequences.lengths, kind="stable"))
    return highest_connected(pairs, ranks), highest_connected(np.concatenate([pairs, named.to_numpy()]), ranks)


def copies_and_fragments(
    sequences: Sequences, masked: np.ndarray, loci: pl.DataFrame, longest: np.ndarray, likeness: Likeness
) -> tuple[np.ndarray, pl.DataFrame]:
    """Each sequence's representative, and which of its ends are partial, by its marks or else by a longer relative."""
    residues, starts, lengths = sequences
    ids = np.arange(len(starts))
    # A sequence that is whole at any locus is whole.
    marks = loci.group_by("sequence_id").agg(pl.col("partial_start", "partial_end").min()).sort("sequence_id")
    is_marked = (marks["partial_start"].is_not_null() & marks["partial_end"].is_not_null()).to_numpy()
    is_partial = marks.select(IS_PARTIAL.fill_null(False)).to_series().to_numpy()
    is_whole = (longest == ids) & ~is_partial
    chosen = np.where(is_whole, representatives(residues, starts, lengths * is_whole, likeness), ids)
    # A length that near-copies share is no accident, unless they lack the first methionine.
    is_alone = np.bincount(chosen, minlength=len(ids)) == 1
    may_be_cut = is_partial | (~is_marked & (is_alone | (residues[starts] != LETTERS.index("M"))))
    order = np.lexsort((-lengths, is_partial))
    order = order[((longest == ids) & (chosen == ids))[order]]
    holder, shift = containers(sequences, masked, order, may_be_cut, word_table(lengths[order].sum()), likeness)
    ends = marks.with_columns(
        pl.col("partial_start").fill_null(pl.Series(shift > SLACK)),
        pl.col("partial_end").fill_null(pl.Series((holder != ids) & (lengths[holder] - shift - lengths > SLACK))),
        is_marked=is_marked,
    )
    return holder[chosen[longest]], ends


def with_remote_relatives(
    step: Step, masked: Sequences, chosen: np.ndarray, ends: pl.DataFrame, rule: Fragments
) -> tuple[np.ndarray, pl.DataFrame]:
    """The same, once the representatives have been judged by their homologues too."""
    stands = chosen == np.arange(len(chosen))
    is_unmarked = ends.select(~pl.col("is_marked") & ~IS_PARTIAL).to_series().to_numpy()
    is_cut = cut_ends(step, masked, stands, stands & is_unmarked, rule)[chosen] & is_unmarked[:, None]
    ends = ends.with_columns(
        ends["partial_start"] | pl.Series(is_cut[:, 0]), ends["partial_end"] | pl.Series(is_cut[:, 1])
    )
    is_partial = ends.select(IS_PARTIAL).to_series().to_numpy()
    return whole_relatives(step, masked, stands & ~is_partial, stands & is_partial, rule)[chosen], ends
