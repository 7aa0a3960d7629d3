import bz2
import gzip
import hashlib
import io
import lzma
import random
import subprocess
import sys

import pytest
from xopen import xopen

from everestdb.errors import InputError
from everestdb.inputs.proteins import read_proteins
from everestdb.inputs.records import MAX_RESIDUES

CLEAN = ">a first protein\nMKVLAAGIVGLLLAQ\nWERTYHD\n>b\nMSTNPKPQRKTKRNT\n"
EXPECTED = [("in", "a", "first protein", "MKVLAAGIVGLLLAQWERTYHD"), ("in", "b", "", "MSTNPKPQRKTKRNT")]


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.fasta"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_proteins([tmp_path / name])

    return read


def dna(length, seed=0):
    return "".join(random.Random(seed).choices("ACGT", k=length))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(">b", "\ufeff>b"),
        CLEAN.lower(),
        "\n\n" + CLEAN.replace("\n", "\n \n"),
        CLEAN.rstrip(),
        CLEAN.replace("MKVLAAGIVG", "  1 MKVLA\tAGIVG 11 "),
        CLEAN.replace(">", "> "),
        CLEAN.replace("\n", "  \n"),
        CLEAN.replace("a first", "a\tfirst"),
        CLEAN.replace("HD\n", "HD*\n").replace("NT\n", "NT.\n"),
        CLEAN.replace("MKV", "--M-K..V").replace("HD\n", "HD*--\n"),
        "#22\t1\n; a comment\n" + CLEAN,
    ],
)
def test_untidy_files_read_as_the_clean_one(read, text):
    result = read(text)
    assert result.proteins.rows() == EXPECTED
    assert result.issues.is_empty()


@pytest.mark.parametrize("name", ["sp|P1|X_Y", 'a"b', "it's", "protéine", "x" * 500, "1e5", "NA", "007", "=1+1", "a>b"])
def test_names_are_kept_exactly(read, name):
    assert read(f">{name} [x]\nMKV\n").proteins.rows() == [("in", name, "[x]", "MKV")]


def test_rare_residues_are_kept(read):
    assert read(">a\nMuOBZJX\n").proteins["residues"].item() == "MUOBZJX"


def test_oddities_are_recorded_and_the_run_goes_on(read):
    result = read(f">a\nMK*VL*\n>empty\n>a\nMK*VL\n>ss_pred\nCCHH\n>gene\n{dna(80)}\n>b\n{'MEL' * 50}\n>last\n")
    assert result.proteins["protein"].to_list() == ["a", "gene", "b"]
    assert result.proteins["residues"][0] == "MK*VL"
    assert result.issues.select("line", "protein", "issue", "action").rows() == [
        (1, "a", "internal_stop", "kept"),
        (3, "empty", "empty_sequence", "skipped"),
        (4, "a", "repeated_record", "skipped"),
        (6, "ss_pred", "annotation_record", "skipped"),
        (8, "gene", "looks_like_dna", "kept"),
        (12, "last", "empty_sequence", "skipped"),
    ]


def test_a_dot_is_a_stop_unless_the_file_is_an_alignment(read):
    assert read(">a\nMK.VLE.\n>b\nMSTE\n").proteins["residues"].to_list() == ["MK*VLE", "MSTE"]
    assert read(">a\nMK..LE\n>b\nMKVVLE\n").proteins["residues"].to_list() == ["MKLE", "MKVVLE"]


def test_colabfolds_a3m(read):
    result = read("#6\t1\n>101\nMKVLEE\n>U_1\t50\nMKV---\n>U_1\t40\n---LqEE\n\0>101\nMKVLEE\n>U_1\t40\n---LqEE\n\0")
    assert result.proteins.select("protein", "residues").rows() == [
        ("101", "MKVLEE"),
        ("U_1", "MKV"),
        ("U_1_2", "LQEE"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (">a\nMKV\n>b\nMM\n>a\nMKL\n", r"line 5: 'a' already names a different sequence \(line 1\)"),
        ("", "is empty"),
        ("\n \n", "is empty"),
        (">a\n>b\n", "no sequences"),
        (">\nMKV\n", "line 1: the header has no name"),
        (">a\nMKV>b\nMKV\n", "runs into another header"),
        (">a\nMK?V\n", r"'\?' at position 3"),
        (">a\nMKßV\n", "not a residue"),
        ("MKVLA\n", "not a FASTA.*'MKVLA'"),
        ("My proteins\n" + CLEAN, "line 1: not a FASTA"),
        ("@read\nACGT\n+\nIIII\n", "not a FASTA"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (">é\nMKV\n".encode("latin-1"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-8] + bytes(8), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "bytes",
)
def test_bad_files_are_refused_by_name_and_cause(read, content, message):
    with pytest.raises(InputError, match=rf"in\.fasta.*{message}"):
        read(content)


@pytest.mark.parametrize(
    "records",
    [[dna(300)], [dna(300).replace("T", "U")], [dna(3 * MAX_RESIDUES)], [dna(36, seed) for seed in range(100)]],
    ids=["gene", "rna", "chromosome", "reads"],
)
def test_dna_is_refused_with_the_remedy(read, records):
    with pytest.raises(InputError, match="DNA") as error:
        read("".join(f">s{n}\n{record}\n" for n, record in enumerate(records)))
    assert "gene caller" in error.value.hint


@pytest.mark.parametrize("records", [["GATTACA", "ACGTACGTAC", dna(40)], ["A" * 5000], ["GA" * 500], ["N" * 500]])
def test_peptides_and_repeats_are_not_taken_for_dna(read, records):
    assert read("".join(f">s{n}\n{r}\n" for n, r in enumerate(records))).proteins["residues"].to_list() == records


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_archives_are_read_whole_or_not_at_all(read, tmp_path, suffix):
    with xopen(tmp_path / f"x.{suffix}", "wt", threads=0) as file:
        file.write(CLEAN)
    packed = (tmp_path / f"x.{suffix}").read_bytes()
    result = read(packed, f"in.fasta.{suffix}")
    assert result.proteins.rows() == EXPECTED
    assert result.files.select("sha256", "n_records").row(0) == (hashlib.sha256(packed).hexdigest(), 2)
    with pytest.raises(InputError, match="cut off"):
        read(packed[:-9], f"in.fasta.{suffix}")


def test_compression_is_told_from_the_content(read):
    assert read(bz2.compress(CLEAN.encode()), "in.fasta").proteins.rows() == EXPECTED
    assert read(CLEAN, "in.fasta.gz").proteins.rows() == EXPECTED


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lzma.compress(CLEAN.encode()))))
    assert read_proteins("-").proteins.rows() == [("stdin", *row[1:]) for row in EXPECTED]


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.faa cannot be read: No such file"):
        read_proteins(tmp_path / "nowhere.faa")


def test_the_length_limit_counts_residues_not_gaps(read):
    assert len(read(">a\n" + "--L" * MAX_RESIDUES + "*\n").proteins["residues"].item()) == MAX_RESIDUES
    with pytest.raises(InputError, match="limit of 1,000,000 residues"):
        read(">a\n" + "L" * (MAX_RESIDUES + 1))


CAPPED_READ = """
import resource, sys
from everestdb.inputs.proteins import read_proteins
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 300 * 2**20,) * 2)
read_proteins(sys.argv[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a cap on address space.")
@pytest.mark.parametrize(
    ("start", "unit", "limit"),
    [(b">a\n", b"MKVL", "residues"), (b">a\n", b"MKV\n", "residues"), (b">", b"name", "characters")],
)
def test_a_vast_record_is_refused_under_a_memory_cap(tmp_path, start, unit, limit):
    two_gigabytes = gzip.compress(start) + gzip.compress(unit * 2**18) * 2048
    (tmp_path / "vast.gz").write_bytes(two_gigabytes)
    run = subprocess.run([sys.executable, "-c", CAPPED_READ, tmp_path / "vast.gz"], capture_output=True, text=True)
    assert "longer than the limit of" in run.stderr and limit in run.stderr.splitlines()[-1]
