"""Seeded by default. To fuzz at length: pytest tests/inputs/test_reader_properties.py --hypothesis-profile fuzz"""

import gzip
import re
import string

import made_genomes as made
import pytest
import test_flat_files as flat
import test_known_domains as known
from hypothesis import given
from hypothesis import strategies as st

from everestdb.errors import InputError
from everestdb.inputs.known_domains import read_known_domains
from everestdb.inputs.proteins import read_proteins

SEQUENCE_FILES = [">a one\nMKVL*E\n>b\nmk-v\n", flat.GENBANK, flat.EMBL, flat.GENPEPT, flat.UNIPROT]
CONTIG, LOCI = made.genome_of({"a": "MKELVIRDFQ", "b": "MWHYTNPGAC"})
SEQUENCE_FILES += [f"{annotation(LOCI)}##FASTA\n>chr1\n{CONTIG}\n" for annotation in (made.gff3, made.gtf)]
TABLES = [known.TABLE, known.TABLE.replace("\t", ","), "protein,start,end,family,source\norf_1,1,9,F,a\n"]
TABLES += [known.INTERPROSCAN, known.PROTEIN2IPR, known.PFAM_SCAN, known.HMMSCAN + "# Program: hmmscan\n"]
TOKENS = [
    b"",
    b"\n",
    b"\r",
    b"\t",
    b" ",
    b">",
    b'"',
    b",",
    b"/",
    b".",
    b"//\n",
    b"\0",
    b"#",
    b"0",
    b"9" * 30,
    "²".encode(),
]

# A3M's ss_pred and its like are not proteins.
names = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1).filter(lambda name: name[2:3] != "_")
residues = st.text(string.ascii_uppercase, max_size=150).map(lambda text: f"L{text}")


@st.composite
def damaged(draw, samples):
    data = draw(st.sampled_from(samples)).encode()
    if draw(st.integers(0, 9)) == 9:
        data = gzip.compress(data, mtime=0)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        n_removed = draw(st.sampled_from([0, 1, 2, 5, 40, len(data)]))
        data = data[:at] + draw(st.sampled_from(TOKENS) | st.binary(max_size=3)) + data[at + n_removed :]
    return data


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("properties") / "input"


@given(st.dictionaries(names, residues, min_size=1), st.integers(1, 80), st.sampled_from(["\n", "\r\n", " \n\n"]))
def test_any_layout_gives_the_proteins_back(path, proteins, width, newline):
    lines = []
    for name, sequence in proteins.items():
        lines += [f">{name} about", *(sequence[at : at + width].lower() for at in range(0, len(sequence), width))]
    path.write_bytes(newline.join(lines).encode())
    assert read_proteins(path).proteins.select("protein", "residues").rows() == list(proteins.items())


@given(damaged(SEQUENCE_FILES))
def test_a_damaged_sequence_file_gives_proteins_or_our_error(path, data):
    path.write_bytes(data)
    try:
        proteins = read_proteins(path).proteins
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert proteins["protein"].is_unique().all()
        assert all(re.fullmatch(r"\S+", name) for name in proteins["protein"])
        assert proteins["residues"].str.contains("^[A-Z*]*[A-Z]$").all()


@given(damaged(TABLES))
def test_a_damaged_table_gives_domains_or_our_error(path, data):
    path.write_bytes(data)
    try:
        domains = read_known_domains(path, known.PROTEINS).domains
    except InputError as error:
        assert str(path) in str(error)
    else:
        rows = domains.join(known.PROTEINS, on=["source", "protein"]).to_dicts()
        assert len(rows) == domains.height > 0
        assert all(1 <= row["seq_start"] <= row["seq_end"] <= len(row["residues"]) for row in rows)
