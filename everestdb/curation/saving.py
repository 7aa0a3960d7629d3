"""Store an edit's models and domains with all that follows from them, so that it can be taken back."""

import polars as pl

from everestdb.curation import redrawing
from everestdb.curation.drafts import Draft
from everestdb.curation.relinking import relink
from everestdb.curation.state import State
from everestdb.database import store
from everestdb.database.coordinates import for_tables
from everestdb.database.journal import Journal
from everestdb.kernels.alphabet import decode
from everestdb.kernels.profiles import CONSENSUS, from_bytes
from everestdb.staging.flags import family_flags
from everestdb.staging.history import history
from everestdb.staging.regions import regions_of


def carry_out(state: State, draft: Draft, journal: Journal) -> None:
    voters = redrawing.models(state, draft)
    records = _records(state, draft, voters, journal.entry.release)
    edited = records["family"].to_list()
    staying = state.families.filter(~pl.col("family").is_in(edited))
    confidences = pl.concat([rows.select("family", "confidence") for rows in (staying, records)])
    domains = redrawing.domains(state, draft, voters, confidences)

    events = history(state.domains, domains)
    gone = events.filter(pl.col("event").is_in(["merged_into", "retired"]))
    changed = [*edited, *gone["family"]]
    _keep_notes(state, gone, journal)  # While their members are still there.
    flags = family_flags(domains.filter(pl.col("family").is_in(edited)), state.sequences)
    journal.replace("family_records", "family", changed, records.with_columns(flags=flags))
    journal.replace("family_models", "family", changed, voters)
    journal.replace("dropped_members", "family", changed, for_tables(redrawing.dropped(state, draft)))
    _replace_domains(state, domains, journal)
    relink(state, draft, changed, journal)
    entry = journal.entry
    events = pl.concat([events, pl.DataFrame({"family": edited, "event": "edited"})], how="diagonal")
    events = events.with_columns(release=entry.release, edit=entry.edit, detail=pl.lit(str(entry)))
    journal.replace("family_history", "edit", [entry.edit], events)


def _records(state: State, draft: Draft, voters: pl.DataFrame, release: int) -> pl.DataFrame:
    """Rows of `family_records`, in order. Only a build can estimate confidence, so each has its surest parent's."""
    records = []
    for shape in draft.shapes:
        parents = state.families.filter(pl.col("family").is_in(shape.parents))
        own = parents.filter(family=shape.family)
        consensus = decode(from_bytes(voters.filter(family=shape.family, voter=0)["profile"].item())[:, CONSENSUS])
        record = own if len(own) else parents.head(1).with_columns(family=pl.lit(shape.family), release=release)
        records.append(record.with_columns(parents.select("confidence").max(), consensus=pl.lit(consensus)))
    return pl.concat(records, how="vertical_relaxed").sort("family")


def _replace_domains(state: State, domains: pl.DataFrame, journal: Journal) -> None:
    both = pl.concat([state.domains, domains.cast(state.domains.schema)])
    touched = both.filter(both.is_unique())["sequence_id"].unique().sort()
    rows = domains.filter(pl.col("sequence_id").is_in(touched.implode()))
    journal.replace("domain_records", "sequence_id", touched, for_tables(rows))
    if len(touched) and state.has_regions:
        resolved = rows.drop_nulls("resolved_start").select(
            sequence_id=pl.lit(touched).search_sorted(pl.col("sequence_id")),
            start="resolved_start",
            stop="resolved_stop",
        )
        regions = regions_of(state.sequences.take(touched.to_numpy()), resolved)
        regions = regions.with_columns(sequence_id=touched.gather(regions["sequence_id"]))
        journal.replace("region_records", "sequence_id", touched, for_tables(regions))


def _keep_notes(state: State, gone: pl.DataFrame, journal: Journal) -> None:
    """A note goes with its members, unless their new family has its own or would be rejected. Then it is orphaned."""
    notes = state.connection.sql("FROM family_notes WHERE coalesce(name, note, verdict) IS NOT NULL").pl()
    noted = notes.join(gone.select("family", "other_family"), "family").sort("family")
    if noted.is_empty():
        return
    moving = noted.filter(
        pl.col("other_family").is_not_null(),
        ~pl.col("other_family").is_in(notes["family"].implode()),
        pl.col("verdict").ne_missing("rejected"),
    ).unique("other_family", keep="first")
    orphans = noted.join(moving, "family", "anti")["family"]
    members = store.frame(state.connection, "pipeline/noted_members").filter(pl.col("family").is_in(orphans.implode()))
    journal.replace("note_members", "family", orphans, members)
    moved = moving.with_columns(family="other_family").drop("other_family")
    journal.replace("family_notes", "family", [*moving["family"], *moved["family"]], moved)
