"""What an edit changes beyond the domains: links, remote relations and near misses."""

import polars as pl

from everestdb.curation.drafts import Draft
from everestdb.curation.state import State
from everestdb.database.coordinates import for_tables
from everestdb.database.journal import Journal
from everestdb.engine.executors import ThreadExecutor
from everestdb.stages.families.link import link
from everestdb.stages.families.misses import misses, weak_hits
from everestdb.stages.families.relate import RELATION, relate, relations


def relink(state: State, draft: Draft, changed: list[str], journal: Journal) -> None:
    """Call it once the models and domains are stored. `changed` has the drafted families and those that have ended."""
    _links(state, journal)
    _relations(state, changed, journal)
    _near_misses(state, changed, journal)
    # The library may be gone, and takes long to search. Until that is done again, no part of a far branch is novel.
    relatives = state.connection.table("relative_records").pl()
    journal.replace("relative_records", "family", changed, draft.inherited(relatives))
    ended = set(changed) - {shape.family for shape in draft.shapes}
    journal.replace("family_clans", "family", ended, pl.DataFrame())


def _links(state: State, journal: Journal) -> None:
    links = [
        state.read("stages/level_links", other_level=state.read("stages/alternative_records")),
        state.read("stages/side_by_side", max_gap=state.parameters(link).max_gap),
    ]
    kinds = ["sub_domain_of", "sub_family_of", "precedes"]
    journal.replace("link_records", "link", kinds, pl.concat(links, how="diagonal_relaxed"))


def _relations(state: State, changed: list[str], journal: Journal) -> None:
    leaders = state.read("stages/leading_models")
    found = relations(
        leaders, leaders["family"].is_in(changed), state.parameters(relate).max_evalue, ThreadExecutor(1).map
    )
    family, other, new = pl.col("family"), pl.col("other_family"), found.select(RELATION)
    stored = state.connection.table("relation_records").pl()
    rows = pl.concat([stored.filter(~family.is_in(changed), ~other.is_in(changed)), new], how="diagonal_relaxed")
    journal.replace("relation_records", "family", [*stored["family"], *changed], rows)


def _near_misses(state: State, changed: list[str], journal: Journal) -> None:
    models, rows = state.read("stages/models_with_absences").filter(pl.col("family").is_in(changed)), pl.DataFrame()
    if len(models):
        hits = weak_hits(models, state.masked, state.space, state.parameters(misses))
        rows = for_tables(state.read("stages/closest_misses", found=hits))
    journal.replace("miss_records", "family", changed, rows)
