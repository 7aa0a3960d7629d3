import pyhmmer

from everestdb.tui.links import Link


def colours_of(user, text):
    return {segment.style.color.name for strip in user.strips for segment in strip if text in segment.text}


async def test_every_view_of_a_family(browse, sql, largest):
    [(consensus, n_domains)] = sql("SELECT consensus, n_domains FROM families WHERE family = ?", largest)
    [(cluster, round)] = sql("SELECT cluster_id, round FROM family_records WHERE family = ?", largest)
    [(n_architectures,)] = sql(
        "SELECT count(DISTINCT architecture) FROM architectures "
        "SEMI JOIN (FROM domains WHERE family = ?) USING (protein)",
        largest,
    )
    async with browse(start=Link("family", largest)) as user:
        assert f"{n_domains} domains" in user.sees
        await user.press("tab")
        assert consensus[:40] in user.sees
        await user.press("tab")
        assert "consensus columns missed" in user.sees
        await user.click("Architectures")
        assert f"{n_architectures} architecture" in user.sees
        await user.press("i")
        assert f"{cluster}, chosen in round {round}" in user.sees
        await user.press("question_mark")
        assert all(key in user.sees for key in ("Verdict", "Forward", "Alignment"))


async def test_members_start_in_one_column_at_any_zoom(browse, largest):
    def starts(user):
        found = []
        for strip in user.strips[6:-1]:
            x = 0
            for segment in strip:
                if segment.style.bold and segment.text.startswith(("▏", "◆")):
                    found.append(x)
                x += segment.cell_length
        return found

    async with browse(start=Link("family", largest)) as user:
        before = starts(user)
        await user.press("minus", "left")
        after = starts(user)
    assert len(before) == len(after) > 5
    assert len(set(before)) == len(set(after)) == 1
    assert before != after


async def test_the_alignment_scrolls_to_its_last_column(browse, sql):
    [(family, consensus)] = sql("SELECT family, consensus FROM families ORDER BY len(consensus) DESC LIMIT 1")
    async with browse(start=Link("family", family)) as user:
        await user.press("a")
        assert consensus[-20:] not in user.sees
        for _ in range(len(consensus) // 20):
            user.app.focused.action_slide(1)
        await user.settle()
        assert consensus[-20:] in user.sees


async def test_a_linked_alternative_family_opens_and_says_what_it_lacks(browse, sql):
    [(family, other)] = sql(
        "SELECT family, other_family FROM family_links WHERE other_family LIKE 'EA%' AND family LIKE 'EV%' "
        "ORDER BY n_sequences DESC, 1, 2 LIMIT 1"
    )
    async with browse((80, 40), start=Link("family", family)) as user:
        await user.press("l")
        await user.click(other)
        assert user.subject == other
        for key, words in (("a", "no alignment"), ("b", "Unassigned"), ("c", "architecture"), ("i", "no models")):
            await user.press(key)
            assert words in user.sees


async def test_a_verdict_reaches_sql_the_list_and_exports(browse, sql, largest, tmp_path):
    name, note = "[bold]O'Brien [/x]", "see [acyl-carrier-protein]; DROP TABLE family_notes"
    async with browse((100, 24)) as user:
        await user.press("2", "enter", "v", "d", "tab")
        await user.type(name)
        await user.press("tab")
        await user.type(note)
        await user.press("enter")
        assert all(words in user.sees for words in (name, note, "doubtful"))
        await user.press("e", "down", "down", "enter", "enter", "escape")
        assert name in user.sees
    assert sql("SELECT name, note, verdict FROM families WHERE family = ?", largest) == [(name, note, "doubtful")]
    with pyhmmer.plan7.HMMFile(tmp_path / f"{largest}.hmm") as models:
        [model] = models
    assert name in model.description


async def test_an_export_asks_before_replacing_and_never_takes_the_database(browse, sql, largest, tmp_path):
    target = tmp_path / f"{largest}.fasta"
    target.write_text("mine")
    async with browse(start=Link("family", largest)) as user:
        await user.press("e", "enter", "enter")
        assert "exists" in user.sees
        assert target.read_text() == "mine"
        await user.press("enter", "e", "enter", "ctrl+u")
        await user.type("demo.duckdb")
        await user.press("enter", "enter")
        assert "database" in user.sees
    assert [(target.read_text().count(">"),)] == sql("SELECT count(*) FROM domains WHERE family = ?", largest)


async def test_a_protein_shows_its_tracks_and_copies_its_residues(browse, sql):
    [(protein, sequence, family, start, end)] = sql(
        "SELECT protein, sequence, family, seq_start, seq_end FROM domains JOIN proteins USING (protein) "
        "SEMI JOIN known_domains USING (protein) WHERE proteins.length BETWEEN 300 AND 500 "
        "ORDER BY protein, seq_start, seq_end, family LIMIT 1"
    )
    async with browse((100, 40)) as user:
        await user.go_to(protein.split("|")[1])
        assert all(track in user.sees for track in ("Resolved", "All domains", "Known", "Domain ends"))
        assert user.app.looks[family].colour in colours_of(user, "■") | colours_of(user, "◆")
        for key, copied in (("y", protein), ("Y", sequence), ("d", sequence[start - 1 : end])):
            await user.press(key)
            assert user.app.clipboard == copied
        await user.press("plus", "plus", "plus")
        middle = (start + end) // 2
        assert sequence[middle - 15 : middle + 15] in user.sees
        await user.press("enter")
        assert user.subject == family
        assert user.app.looks[family].colour in colours_of(user, family)


async def test_go_to_takes_a_reference_accession_and_explains_a_miss(browse, sql):
    [(accession, family)] = sql(
        "SELECT reference_family, family FROM families ORDER BY reference_score DESC NULLS LAST, family LIMIT 1"
    )
    async with browse() as user:
        await user.go_to("[/nothing]")
        assert "[/nothing]" in user.sees
        assert "no protein" in " ".join(user.sees.replace("│", " ").split())
        await user.press("escape")
        await user.go_to(accession)
        assert user.subject == family
