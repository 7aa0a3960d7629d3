from everestdb.tui.widgets import rows


def current(user):
    return user.app.families.table.current


async def test_the_overview_gives_the_counts_and_leads_to_a_family(browse, sql, largest):
    [(n_proteins, n_domains)] = sql("SELECT (SELECT count(*) FROM proteins), (SELECT count(*) FROM domains)")
    [(n_covered,)] = sql("SELECT count(DISTINCT protein) FROM domains")
    async with browse((120, 40)) as user:
        for fact in (f"{n_proteins:,}", f"{n_domains:,}", f"{n_covered / n_proteins:.0%}", "Domains by length"):
            assert fact in user.sees
        await user.press("enter")
        assert user.subject == largest


async def test_search_finds_a_family_by_a_members_header(browse, sql):
    [(protein, families)] = sql("SELECT protein, list(DISTINCT family) FROM domains GROUP BY 1 ORDER BY 1 LIMIT 1")
    async with browse() as user:
        await user.press("slash")
        await user.type(protein)
        await user.wait_for(f" {len(families)} of ")
        assert all(family in user.sees for family in families)
        await user.type("'); [/nothing]")
        await user.wait_for("No family matches")
        assert user.app.families.where.search == f"{protein}'); [/nothing]"
        await user.press("enter", "x")
        await user.wait_for("Domains▾")
        assert " of " not in user.lines[1]


async def test_sorting_by_mouse_and_by_key(browse, sql):
    [(shortest, longest, first)] = sql("SELECT min(median_length), max(median_length), min(family) FROM families")
    async with browse() as user:
        await user.press("2")
        await user.click("Length")
        assert current(user)["median_length"] == longest
        await user.click("Length")
        assert current(user)["median_length"] == shortest
        await user.press("s", "home", "enter")
        assert current(user)["family"] == first


async def test_filters_combine_and_the_export_is_the_list_on_screen(browse, sql, tmp_path):
    expected = sql(
        "SELECT family FROM families WHERE n_domains >= 10 AND confidence >= 0.5 AND NOT novel "
        "AND family IN (SELECT family FROM domains WHERE source = (SELECT min(source) FROM proteins)) "
        "ORDER BY n_domains DESC, family"
    )
    assert expected
    async with browse() as user:
        await user.press("2", "f")
        await user.press("1", "0", "tab", "tab", ".", "5", "tab", "enter", "down", "enter", "tab", "k", "enter")
        assert user.app.families.where.source
        assert f" {len(expected)} of " in user.sees
        await user.press("e", "enter", "enter")
    written = (tmp_path / "families.tsv").read_text().splitlines()[1:]
    assert [(line.split("\t")[0],) for line in written] == expected


async def test_a_long_list_is_fetched_only_where_it_is_looked_at(browse, sql, monkeypatch):
    for module in ("everestdb.tui.widgets.rows", "everestdb.tui.screens.families"):
        monkeypatch.setattr(f"{module}.PAGE_SIZE", 10)
    families = [family for (family,) in sql("SELECT family FROM families ORDER BY n_domains DESC, family")]
    assert len(families) > 8 * rows.PAGE_SIZE
    async with browse() as user:
        await user.press("2", "end")
        await user.wait_for(families[-20])
        assert current(user)["family"] == families[-1]
        assert len(families) // 2 not in user.app.families.table._rows


async def test_back_and_forward_keep_each_pages_place(browse):
    async with browse() as user:
        await user.press("2", "down", "down", "enter")
        family = user.subject
        await user.press("a", "down")
        member = user.app.focused.current["protein"]
        await user.press("enter")
        assert user.subject == member
        await user.press("escape")
        assert (user.subject, user.app.focused.current["protein"]) == (family, member)
        await user.press("escape")
        assert current(user)["family"] == family
        await user.press("right_square_bracket", "right_square_bracket", "right_square_bracket")
        assert user.subject == member


async def test_next_walks_the_list_and_old_pages_are_let_go(browse, sql, monkeypatch):
    monkeypatch.setattr("everestdb.tui.app.PAGES_REMEMBERED", 2)
    families = sql("SELECT family FROM families ORDER BY n_domains DESC, family LIMIT 4")
    async with browse() as user:
        await user.press("2", "enter", "b")
        first = user.app.screen
        await user.press("n", "n", "n")
        assert (user.subject,) == families[3]
        assert "Middle 80%" in user.sees
        assert not first.is_attached
        await user.press("escape", "escape", "1")
        assert "Domains by length" in user.sees
