import shutil

import pytest
from made_genomes import fasta, genome_of, gff3, gtf
from test_flat_files import GENBANK

from everestdb.errors import InputError
from everestdb.inputs.known_domains import read_known_domains
from everestdb.inputs.proteins import read_proteins


@pytest.fixture
def files(small_proteins):
    def of_strain(first):
        proteins = {f"WP_{n}.1": small_proteins["residues"][n] for n in range(first, first + 4)}
        contig, loci = genome_of(proteins, n_introns=0)
        return {"faa": fasta(proteins), "fna": fasta({"chr1": contig}), "gff": gff3(loci), "gtf": gtf(loci)}

    return of_strain


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def counts(given):
    """Each source's proteins, and those with a position."""
    placed = given.genes.drop_nulls("contig")["source"].to_list()
    return {source: (n, placed.count(source)) for source, n in given.proteins["source"].value_counts().rows()}


@pytest.mark.parametrize("zipped", [False, True])
def test_an_ncbi_download_gives_each_genome_once(tmp_path, files, zipped):
    for name, first in {"GCF_000000001.1": 0, "GCA_000000001.1": 0, "GCF_000000002.1": 1}.items():
        one = files(first)
        texts = {f"{name}_ASM1v1_genomic.fna": one["fna"], "cds_from_genomic.fna": ">a\nATGC\n"}
        texts |= {"genomic.gff": one["gff"], "genomic.gtf": one["gtf"]}
        write(tmp_path / "ncbi" / "data" / name, texts | ({} if first else {"protein.faa": one["faa"]}))
    path = shutil.make_archive(tmp_path / "download", "zip", tmp_path, "ncbi") if zipped else tmp_path / "ncbi"
    assert counts(read_proteins(path)) == {"GCF_000000001.1": (4, 4), "GCF_000000002.1": (4, 4)}


def test_bakta_and_prokka_folders(tmp_path, files):
    a, b = files(0), files(0)
    write(tmp_path / "bakta", {"a.faa": a["faa"], "a.hypotheticals.faa": a["faa"], "a.fna": a["fna"]})
    write(tmp_path / "bakta", {"a.gff3": f"{a['gff']}##FASTA\n{a['fna']}", "a.gbff": GENBANK, "a.tsv": ""})
    write(tmp_path / "prokka", {"b.gff": f"{b['gff']}##FASTA\n{b['fna']}", "b.ffn": ">a\nATGC\n"})
    given = read_proteins(tmp_path)
    assert counts(given) == {"a": (4, 4), "b": (4, 4)}
    assert given.issues["issue"].to_list().count("same_genome") == 3


def test_annotations_and_genomes_in_folders_of_their_own(tmp_path, files):
    for name, first in {"strain1": 0, "strain10": 2}.items():
        write(tmp_path, {f"gff/{name}.gff": files(first)["gff"], f"dna/{name}.fa": files(first)["fna"]})
    assert counts(read_proteins(sorted(tmp_path.glob("*/*")))) == {"strain1": (4, 4), "strain10": (4, 4)}


def test_ensembls_files_are_one_genome(tmp_path, files):
    one = files(0)
    write(tmp_path, {"Sp.A1.pep.all.fa": one["faa"], "Sp.A1.110.gtf": one["gtf"], "Sp.A1.dna.toplevel.fa": one["fna"]})
    assert counts(read_proteins(tmp_path)) == {"Sp.A1.pep.all": (4, 4)}


def test_a_flat_file_is_its_namesakes_only_if_it_has_the_same_proteins(tmp_path, files):
    write(tmp_path, {"a.faa": ">t1\nMKVLE\n", "a.gbk": GENBANK.replace("1..12", "1..18"), "b.faa": files(0)["faa"]})
    write(tmp_path, {"b.gbk": GENBANK})
    assert counts(read_proteins(tmp_path)) == {"a": (1, 1), "b.faa": (4, 0), "b.gbk": (2, 2)}


def test_a_cut_off_zip(tmp_path, files):
    archive = shutil.make_archive(tmp_path / "cut", "zip", write(tmp_path / "in", {"a.faa": files(0)["faa"]}))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "cut.zip").read_bytes()[:-30])
    with pytest.raises(InputError, match="cut-off or damaged zip"):
        read_proteins(archive)


@pytest.mark.parametrize("name", ["gnl|Bakta|id1", "id1", "t1"])
def test_a_reference_may_use_a_proteins_other_ids(tmp_path, name):
    table = f"protein,start,end,family\n{name},1,4,F\n"
    write(tmp_path, {"a.gbff": GENBANK.replace("BAA00001.1", "gnl|Bakta|id1"), "known.csv": table})
    given = read_proteins(tmp_path / "a.gbff")
    known = read_known_domains(tmp_path / "known.csv", given.proteins, genes=given.genes)
    assert known.domains["protein"].to_list() == ["gnl|Bakta|id1"]
