"""Puts together the files that describe one genome, so that it is read once."""

import os
from collections import defaultdict

import polars as pl

from everestdb.errors import InputError
from everestdb.inputs import sources
from everestdb.inputs.contents import Contents, Kind, kind_of, read_genome, read_sequences, without_genome
from everestdb.inputs.genes import fitting
from everestdb.inputs.gff import Annotation, read_annotation
from everestdb.inputs.lines import Lines, excerpt
from everestdb.inputs.records import Issue, dna_error

# The share of the proteins that an annotation must have to be theirs. More is asked when the files' names do not
# say so and it could be translated instead, because related strains share the names of their proteins.
MIN_FIT, MIN_FIT_OF_STRANGER = 0.5, 0.9

_NO_PARTNER = Issue(
    None, None, "other_file", "skipped", "DNA without an annotation, or an annotation that fits nothing."
)


class Genomes:
    """Reads what was listed. Files that were only found in a folder may be passed over; those named may not."""

    def __init__(self, listing: sources.Listing) -> None:
        self.read: list[Contents] = []
        self.passed_over = list(listing.passed_over)
        self._named = listing.named
        self._of_genome: dict[tuple[str, str], list[Contents]] = defaultdict(list)
        self._annotated: set[int] = set()
        files = [Lines(path) for path in listing.files]
        self._kinds: dict[Lines, Kind] = {file: self._kind(file) for file in files}
        self._genome = {file: sources.genome_of(file.path) for file in files}
        self._dna = [file for file in files if self._kinds[file] == "dna"]
        self._partners: set[Lines | None] = set()  # DNA that an annotation may be of.
        with_fasta = {self._genome[file] for file in files if self._kinds[file] == "proteins"}

        def turn(file: Lines) -> tuple[int, tuple[bool, int]]:
            """Proteins come before their genes, which a flat file is the slowest way to get."""
            is_companion = self._genome[file] in with_fasta and file.path not in self._named
            step = {"proteins": 0, "flat file": 3 if is_companion else 1, "annotation": 2}[self._kinds[file]]
            return step, sources.preference(file.path)

        for file in sorted((file for file in files if self._kinds[file] != "dna"), key=turn):
            self._take(file)
        used = {file for contents in self.read for file in contents.files}
        for file in self._dna:
            if file not in used:
                self._take_unused(file)
        if not self.read:
            raise dna_error(self._dna[0]) if self._dna else InputError("No protein files were given.")
        place = {file: number for number, file in enumerate(files)}
        self.read.sort(key=lambda contents: place[contents.files[0]])

    def _kind(self, file: Lines) -> Kind:
        return "dna" if file.path not in self._named and sources.has_dna_suffix(file.path) else kind_of(file)

    def _take(self, file: Lines) -> None:
        kind, is_named = self._kinds[file], file.path in self._named
        owner = next(iter(self._of_genome[self._genome[file]]), None)
        if kind == "proteins" or (kind == "flat file" and (is_named or not owner)):
            if owner and not is_named and sources.is_derived(file.path):
                self.passed_over.append((file.path, sources.SAME_GENOME))
            else:
                self._keep(read_sequences(file), is_annotated=kind == "flat file")
        elif owner and id(owner) in self._annotated and not is_named:
            self.passed_over.append((file.path, sources.SAME_GENOME))
        elif kind == "flat file":
            contents = read_sequences(file)
            if owner and owner.proteins["residues"].is_in(contents.proteins["residues"].implode()).mean() >= MIN_FIT:  # type: ignore[operator]
                self._attach(owner, file, contents.genes, 0)
            else:
                self._keep(contents, is_annotated=True)
        else:
            self._take_annotation(read_annotation(file), owner)

    def _take_annotation(self, annotation: Annotation, owner: Contents | None) -> None:
        file = annotation.lines
        closest = self._closest(file, self._dna)
        genome = None if annotation.fasta else closest
        self._partners.add(closest)
        can_translate = bool(annotation.fasta or genome)
        has_own_dna = annotation.fasta or (genome and self._genome[genome] == self._genome[file])
        least = MIN_FIT_OF_STRANGER if can_translate and not owner else MIN_FIT
        if not owner and not has_own_dna:
            free = {contents.files[0]: contents for contents in self.read if id(contents) not in self._annotated}
            owner = free.get(self._closest(file, list(free)))  # type: ignore[arg-type]
        if owner and id(owner) not in self._annotated and self._attach(owner, file, annotation.genes, least):
            without_genome(annotation)
        elif can_translate:
            self._keep(read_genome(annotation, genome), is_annotated=True)
        elif file.path not in self._named:
            self.passed_over.append((file.path, _NO_PARTNER))
        elif owner:
            raise misfit(file, annotation.genes, owner.files[0].name, owner.proteins)
        else:
            raise InputError(
                f"{file.name} is an annotation without sequences.",
                hint="Give the FASTA file of its genome too, or that of its proteins.",
            )

    def _take_unused(self, file: Lines) -> None:
        if file.path in self._named:
            if file not in self._partners:  # Refused there, unless it is a few short peptides.
                self._keep(read_sequences(file), is_annotated=False)
        else:
            has_proteins = self._of_genome[self._genome[file]] or file in self._partners
            self.passed_over.append((file.path, sources.SAME_GENOME if has_proteins else _NO_PARTNER))

    def _closest(self, file: Lines, others: list[Lines]) -> Lines | None:
        """By their paths: of the same genome, of the same name, in the same folder, or else the most alike."""
        folder, genome = self._genome[file]

        def closeness(other: Lines) -> tuple[int, ...]:
            other_folder, other_genome = self._genome[other]
            pairs = ([genome, other_genome], [folder, other_folder])
            in_common = (len(os.path.commonprefix(pair)) for pair in pairs)  # noqa: RUF071 - by letters, as meant.
            return not sources.is_derived(other.path), folder == other_folder, *in_common

        same_genome = [other for other in others if self._genome[other] == (folder, genome)]
        same_name = [other for other in others if genome and self._genome[other][1] == genome]
        return max(same_genome or same_name or others, key=closeness, default=None)

    def _keep(self, contents: Contents, is_annotated: bool) -> None:
        self.read.append(contents)
        self._of_genome[self._genome[contents.files[0]]].append(contents)
        if is_annotated:
            self._annotated.add(id(contents))

    def _attach(self, owner: Contents, file: Lines, genes: pl.DataFrame, least_share: float) -> bool:
        found = fitting(genes, owner.proteins)
        if found["protein"].n_unique() < least_share * len(owner.proteins):
            return False
        owner.genes = pl.concat([found, owner.genes.join(found, "protein", "anti", maintain_order="left")])
        owner.files.append(file)
        self._annotated.add(id(owner))
        return True


def misfit(file: Lines, genes: pl.DataFrame, name: str, proteins: pl.DataFrame) -> InputError:
    its, theirs = (excerpt("".join(rows["protein"].head(1))) for rows in (genes, proteins))
    n_fitting = fitting(genes, proteins)["protein"].n_unique()
    return InputError(
        f"{file.name} does not fit {name}: only {n_fitting:,} of {len(proteins):,} proteins have a CDS of their name "
        f"and length. Its names are like {its}, and theirs like {theirs}.",
        hint="Give the annotation that these proteins were made from.",
    )
