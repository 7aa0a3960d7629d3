"""Real proteins written back into a made-up genome, with its annotation as several programs would write it."""

import random
from typing import NamedTuple

from Bio.Data.CodonTable import standard_dna_table
from Bio.Seq import reverse_complement

CODONS = {residue: codon for codon, residue in standard_dna_table.forward_table.items()} | {"*": "TAA"}


class Locus(NamedTuple):
    name: str
    strand: str
    parts: list[tuple[int, int, int]]  # Start, end and phase, in the order that they are read, with the stop codon.


def coding(residues):
    return "".join(CODONS[residue] for residue in residues)


def genome_of(proteins, n_introns=2):
    """One contig, with every other gene on the minus strand."""
    chance, contig, loci = random.Random(0), "", []
    for number, (name, residues) in enumerate(proteins.items()):
        dna, gene, parts = coding(f"{residues}*"), "", []
        cuts = [0, *sorted(chance.sample(range(4, len(dna) - 4), n_introns)), len(dna)]
        for first, last in zip(cuts, cuts[1:], strict=False):  # noqa: RUF007
            gene += "".join(chance.choices("acgt", k=30))
            parts.append((len(gene) + 1, len(gene) + last - first, -first % 3))
            gene += dna[first:last]
        if number % 2:
            parts = [(len(gene) + 1 - end, len(gene) + 1 - start, phase) for start, end, phase in parts]
            gene = reverse_complement(gene)
        shifted = [(len(contig) + start, len(contig) + end, phase) for start, end, phase in parts]
        loci.append(Locus(name, "+-"[number % 2], shifted))
        contig += gene
    return contig, loci


def fasta(sequences):
    return "".join(
        f">{name}\n" + "".join(f"{text[at : at + 60]}\n" for at in range(0, len(text), 60))
        for name, text in sequences.items()
    )


def feature(kind, start, end, attributes, strand="+", phase=0, contig="chr1"):
    return f"{contig}\ttest\t{kind}\t{start}\t{end}\t.\t{strand}\t{phase}\t{attributes}\n"


def gff3(loci):
    text = "##gff-version 3\n"
    for name, strand, parts in loci:
        span = min(parts)[0], max(parts)[1]
        text += feature("gene", *span, f"ID=gene-g{name}", strand, ".")
        text += feature("mRNA", *span, f"ID=rna-t{name};Parent=gene-g{name};product=kinase%2C small", strand, ".")
        for start, end, phase in sorted(parts):
            text += feature("CDS", start, end, f"ID=cds-{name};Parent=rna-t{name};protein_id={name}", strand, phase)
    return text


def gtf(loci):
    text = ""
    for name, strand, parts in loci:
        ids = f'gene_id "g{name}"; transcript_id "t{name}";'
        start, end, phase = parts[-1]
        last, stop = ((start, end - 3), (end - 2, end)) if strand == "+" else ((start + 3, end), (start, start + 2))
        for start, end, its_phase in [*parts[:-1], (*last, phase)]:
            details = f'{ids} note "a; b"; product "kinase, small"; protein_id "{name}";'
            text += feature("CDS", start, end, details, strand, its_phase)
        text += feature("stop_codon", *stop, ids, strand)
    return text
