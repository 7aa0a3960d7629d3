import io

import polars as pl
import pytest

from everestdb.errors import InputError
from everestdb.exports.delimited import write_delimited
from everestdb.inputs.user_tables import read_table

TABLE = "id,count,level,remark\n1.1,9,0.5,NA\n1.10,1200,NA,a b\n007,NA,1234.25,\n"
EXPECTED = pl.DataFrame(
    {
        "id": ["1.1", "1.10", "007"],
        "count": [9, 1200, None],
        "level": [0.5, None, 1234.25],
        "remark": ["NA", "a b", None],
    }
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "mine.txt").write_bytes(text.encode())
        return read_table(tmp_path / "mine.txt")

    return read


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace(",", "\t"),
        TABLE.replace(",", " | "),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "Levels in soil\n\n" + TABLE,
        "Levels in soil, 2024\n" + TABLE,
        "Levels in soil,,,\n,,,\n" + TABLE + ",,,\n",
        f"```csv\n{TABLE}```\n",
        "# made by hand\n#" + TABLE,
        "sep=;\n" + TABLE.replace(",", ";").replace("0.5", "0,5").replace("1234.25", "1.234,25"),
        TABLE.replace("1200", '"1,200"').replace(",NA,", ",#N/A,"),
        TABLE.replace("\n", ",\n"),
        TABLE.replace("a b", "\x1b[31ma b\x1b[0m").replace("007,NA", "007,#DIV/0!") + "Total,1209,1234.75,\n",
    ],
)
def test_a_table_as_people_save_it(read, text):
    assert read(text).equals(EXPECTED)


def test_ids_that_differ_stay_apart(read):
    assert read("n,cluster\n1,1.1\n2,1.10\n")["cluster"].to_list() == ["1.1", "1.10"]
    assert read("n,price\n1,1.10\n2,1\n3,1.0\n")["price"].to_list() == [1.1, 1, 1]


@pytest.mark.parametrize("names", [["sp|P1|A_B", "sp|P2|C_D"], ["a, b", "c", "d"]])
def test_one_column(read, names):
    assert read("\n".join(["protein", *names]))["protein"].to_list() == names


@pytest.mark.parametrize("delimiter", "\t,")
def test_our_own_tables_come_back_as_written(read, delimiter):
    table = pl.DataFrame(
        {
            "protein": ["=1+1", "'=2", "-x", "007"],
            "note": ['a "b"', "two\nlines", "a\tb, c", None],
            "evalue": [1e-300, 0.0, -2.5, None],
            "in_architecture": [True, False, None, True],
        }
    )
    handle = io.StringIO()
    write_delimited(table.columns, table.cast(pl.String).iter_rows(), handle, delimiter)
    assert read(handle.getvalue()).equals(table)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("a;b\nx;1,200\n", "'1,200'.*decimal comma"),
        ("a,b\nx,1.1\ny,1.10\nz,1.1\n", "both 1.1 and 1.10"),
        ("a,b\n1,2\n3,4\n5,6,7\n", "line 4: the row has more cells"),
        ("a,b\nw,0.5\nx,about 2\ny,1\nz,3\n", "'about 2' among numbers"),
        ("a;b\nx;12\ny;1.200\n", "1.200 among whole numbers"),
        ("a,A\n1,2\n", "two columns"),
    ],
)
def test_what_is_ambiguous_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
