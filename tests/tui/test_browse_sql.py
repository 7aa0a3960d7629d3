from everestdb.tui.widgets.results import MAX_ROWS

ENDLESS = "SELECT sum(hash(range)) FROM range(10000000000000)"


async def test_a_family_or_protein_in_a_result_opens(browse, sql):
    query = "SELECT 1 AS n, family AS f, protein AS p FROM domains ORDER BY p, f LIMIT 1"
    [(_, family, protein)] = sql(query)
    async with browse() as user:
        await user.press("3")
        assert "resolved_domains" in user.sees
        await user.ask(query)
        await user.press("enter")
        assert user.subject == family
        await user.press("escape", "right", "right", "enter")
        assert user.subject == protein


async def test_errors_are_shown_in_place_and_nothing_is_written(browse, sql, tmp_path):
    before = sql("SELECT count(*) FROM domain_records")
    async with browse((140, 30)) as user:
        await user.press("3")
        for query, words in (
            ("SELECT [/oops] FROM families", "[/oops]"),
            ("DELETE FROM domain_records", "cannot change"),
            ("COPY families TO 'out.csv'", "no other file"),
            ("SELECT 'x'::INTEGER", "Conversion Error"),
            ("SELECT NULL AS a, [1, 2] AS a, '[red]x' AS b, now() AS c", "[red]x"),
            ("FROM families WHERE false", "0 rows"),
        ):
            await user.ask(query)
            assert words in user.sees
    assert sql("SELECT count(*) FROM domain_records") == before
    assert not (tmp_path / "out.csv").exists()


async def test_an_endless_query_blocks_no_key_and_can_be_cancelled(browse, largest):
    async with browse() as user:
        await user.press("3")
        user.app.screen.query_one("Editor").text = ENDLESS
        await user.tap("ctrl+r", "tab", "2")
        await user.wait_for(largest)
        await user.tap("3")
        await user.wait_for("Running")
        await user.press("escape")
        assert "Cancelled" in user.sees
        await user.press("2", "v", "r", "enter")  # Saving waits until the query has let go of the file.
        await user.tap("3", "ctrl+r")  # Leaving must stop this one, or the test would never end.
        await user.wait_for("Running")
    with user.app.database.writing() as connection:
        assert connection.sql("SELECT family, verdict FROM family_notes").fetchall() == [(largest, "rejected")]


async def test_a_long_result_is_cut_on_screen_and_whole_in_the_export(browse, tmp_path):
    async with browse() as user:
        await user.press("3")
        await user.ask(f"FROM range({MAX_ROWS + 5})")
        assert f"The first {MAX_ROWS:,} rows" in user.sees
        await user.press("end", "y")
        assert user.app.clipboard == str(MAX_ROWS - 1)
        await user.press("e", "enter", "enter")
    assert (tmp_path / "query.tsv").read_text().split() == ["range", *map(str, range(MAX_ROWS + 5))]


async def test_history_outlives_the_browser(browse, tmp_path):
    first, file = "SELECT '50%'\n-- [note]", tmp_path / "new" / "history"
    async with browse(history_file=file) as user:
        await user.press("3")
        await user.ask(first)
        await user.ask("SELECT 2")
    async with browse(history_file=file) as user:
        await user.press("3", "ctrl+p", "down", "enter")
        assert user.app.focused.text == first
