import shutil

import pytest

from everestdb.database import store
from everestdb.database.checks import run_checks

DAMAGE = {
    "architectures": "UPDATE domain_records SET resolved_start = seq_start - 1",
    "domain_alignments": "UPDATE domain_records SET cigar = cigar || '1D'",
    "domain_values": "UPDATE domain_records SET evalue = 'nan'",
    "families": "DELETE FROM family_models",
    "family_links": "INSERT INTO link_records VALUES ('A', 'precedes', 'B', 1)",
    "known_domains": "INSERT INTO reference_domains VALUES ('small', 'stranger', 0, 1, 2, 'F', NULL, NULL)",
    "protein_names": "INSERT INTO protein_records FROM protein_records LIMIT 1",
    "protein_sequences": "DELETE FROM protein_records WHERE sequence_id = 0",
    "protein_sources": "DELETE FROM input_files",
    "regions": "INSERT INTO region_records SELECT sequence_id, seq_start, seq_end, 'linker' FROM domain_records",
    "sequence_ids": "UPDATE sequences SET sequence_id = 1 WHERE sequence_id = 0",
    "sequence_residues": "UPDATE sequences SET residues = lower(residues)",
    "spans": "UPDATE domain_records SET seq_end = seq_end + 10000",
    "readable": "DROP TABLE family_summaries",
}


@pytest.fixture
def path(small_db, tmp_path):
    return shutil.copy(small_db, tmp_path / "copy.duckdb")


def test_each_check_catches_its_kind_of_damage(path):
    with store.connect(path, writable=True) as connection:
        assert {check.name: check.failure for check in run_checks(connection)} == dict.fromkeys(DAMAGE)
        for name, statement in DAMAGE.items():
            connection.begin()
            connection.execute(statement)
            assert name in [check.name for check in run_checks(connection) if check.failure]
            connection.rollback()


def test_the_command_names_the_rule_and_a_row(path, everestdb_cli):
    with store.connect(path, writable=True) as connection:
        connection.execute(DAMAGE["known_domains"])
    result = everestdb_cli("check", path)
    assert result.exit_code == 1
    assert "Every known domain is on a stored protein.\n  Broken by: source small, protein stranger" in result.stdout


def test_a_flipped_byte_is_found(path, everestdb_cli):
    block_size, header_size = 256 * 1024, 3 * 4096
    with store.connect(path) as connection:
        [(block,)] = connection.execute("SELECT max(block_id) FROM pragma_storage_info('sequences')").fetchall()
    data = bytearray(path.read_bytes())
    data[header_size + block * block_size + 100] ^= 0xFF
    path.write_bytes(data)
    result = everestdb_cli("check", path)
    assert result.exit_code == 1 and "Corrupt" in result.output
