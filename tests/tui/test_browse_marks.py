import re

import pytest
from marked import DOWNSTREAM, KNOWN, NOVEL, PIECE, UNEXAMINED, marked_database

from everestdb.exports.drawing.regions import KINDS
from everestdb.tui.links import Link


@pytest.fixture(scope="module")
def browsable_db(demo_fasta, tmp_path_factory):
    return marked_database(tmp_path_factory.mktemp("marked"), demo_fasta).path


async def test_a_protein_shows_names_regions_and_doubt(browse):
    async with browse((140, 40), start=Link("protein", "p0")) as user:
        regions = "".join(f"{kind.character}+" for kind in KINDS.values())
        assert re.search(rf"Resolved +{regions}─*▏ *Whole *◆░+EV0*2\?░+", user.sees)
        assert all(kind.words in user.sees for kind in KINDS.values())
        assert re.search(rf"■ {KNOWN} .* Whole .* 0\.88", user.sees)
        assert re.search(rf"◆ {NOVEL} .* 0\.12", user.sees)
        await user.press("enter")
        assert "is Whole (1.00)" in user.sees
        assert "doubtful domain" in user.sees


async def test_a_new_name_is_drawn_at_once_even_in_wide_letters(browse):
    async with browse((100, 24), start=Link("family", KNOWN)) as user:
        before = [strip.cell_length for strip in user.strips], user.sees.count("▏")
        await user.press("v", "tab")
        await user.type("激酶")
        await user.press("enter")
        assert re.search("▏ +激酶 +[◆▏]", user.sees)
        assert ([strip.cell_length for strip in user.strips], user.sees.count("▏")) == before


async def test_the_list_has_three_answers_about_novelty(browse):
    async with browse((120, 24)) as user:
        assert re.search(r"\b1 +3\s+.*novel +unexamined", user.sees)
        await user.press("2")
        for family, words in {KNOWN: "  Whole", PIECE: "~ Halved", NOVEL: "novel", UNEXAMINED: "not examined"}.items():
            assert re.search(f"{family} .*{words}", user.sees)
        await user.press("f", "tab", "tab", "tab", "tab", "u", "enter")
        assert "not examined · 3 of 6" in user.sees


async def test_gene_neighbours_lead_to_their_families(browse):
    async with browse(start=Link("family", UNEXAMINED)) as user:
        assert re.search(r"// missing end.*p14 .* /[^\n]*EV0*4", user.sees, re.S)
        await user.press("u")
        assert "← 1 downstream" in user.sees
        await user.press("enter")
        assert user.subject == DOWNSTREAM
        assert re.search("⚠ disordered.*▏~~ disordered family.*▏~+E?V?0*5~", user.sees, re.S)


async def test_an_orphaned_note_opens_in_every_view(browse):
    async with browse() as user:
        assert "Orphaned notes, which g opens: Lost" in user.sees
        await user.go_to("Lost")
        assert all(words in user.sees for words in ("orphaned", "Worth a look.", "11-13"))
        await user.press(*["tab"] * 6)
        assert "try again" not in user.sees
