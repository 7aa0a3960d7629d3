import pytest

COLUMNS = "SELECT length(consensus) FROM families WHERE family = ?"


@pytest.fixture
def family(sql):
    query = "SELECT family FROM families WHERE length(consensus) > 120 AND n_domains = n_proteins"
    return sql(f"{query} ORDER BY n_sequences DESC, family LIMIT 1")[0][0]


async def test_keys_cut_at_the_mark_join_and_undo(browse, family, sql):
    [(n_columns,)], before = sql(COLUMNS, family), sql("FROM domain_records ORDER BY ALL")
    async with browse() as user:
        await user.go_to(family)
        await user.press("a", "z")
        assert "nothing to undo" in str(list(user.app._notifications))
        await user.tap(*["greater_than_sign"] * 6, "comma")
        await user.press("x")
        assert "Cut " + family in user.sees and "mark at 60" in user.app.screen_stack[-2].focused._lines_of(None)[0]
        await user.press("enter")
        [(new,)] = sql("SELECT family FROM family_history WHERE event = 'split_from' AND edit = 1")
        assert sql(COLUMNS, family)[0][0] == pytest.approx(60, abs=2)
        assert sql("SELECT consensus[20:40] FROM families WHERE family = ?", family)[0][0] in user.sees

        await user.press("J")
        await user.type(new)
        await user.press("enter")
        assert sql(COLUMNS, family)[0][0] == pytest.approx(n_columns, abs=5)
        await user.press("z")
        assert f"Take back: join {family} {new}" in user.sees
        await user.press("enter", "z", "enter")
    assert sql("FROM domain_records ORDER BY ALL") == before


async def test_a_refused_edit_keeps_its_dialog_and_a_member_can_be_dropped(browse, family, sql):
    async with browse() as user:
        await user.go_to(family)
        await user.press("a", "right_parenthesis", "enter")
        assert "1-1 keeps fewer than" in user.sees
        await user.press("escape")
        protein = user.app.focused.current["protein"]
        await user.press("d", "enter")
        assert user.app.focused.current["protein"] != protein
    assert not sql("FROM domains WHERE family = ? AND protein = ?", family, protein)
