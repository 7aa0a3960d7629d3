"""How a family came about."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from everestdb.database.queries import Row
from everestdb.exports.drawing.looks import Looks
from everestdb.tui.drawing.words import counted, family_link, fit
from everestdb.tui.looks import looks_of
from everestdb.tui.views.sheet import Sheet

Story = tuple[Row | None, list[Row]]


class Origin(Sheet):
    key = "i"

    def fetch(self) -> Story:
        with self.database.held():
            return self.database.origin(self.family_id), self.database.history(self.family_id)

    def draw(self, story: Story, width: int) -> Sequence[Text]:
        origin, history = story
        if origin is None:
            return [
                Text("An alternative family is another way to cut or group the same stretches."),
                Text("It has no models of its own. Its links lead to the families that it overlaps."),
            ]
        cluster = f"{origin['cluster_id']}, chosen in round {origin['round']} of release {origin['release']}"
        lines = [
            _entry("Known", "before the build") if self.family["origin"] == "known" else _entry("Cluster", cluster),
            *(_entry("" if n else "History", _event(event, looks_of(self))) for n, event in enumerate(history)),
            _entry("Consensus", counted(len(self.family["consensus"]), "column")),
        ]
        return [*lines, _entry("Found by", counted(len(origin["models"]), "model")), Text(), *_voters(origin["models"])]


def _entry(title: str, content: str | Text) -> Text:
    return Text.assemble(fit(Text(title, "bold"), 14), content)


def _event(event: Row, looks: Looks) -> Text:
    other = family_link(looks[event["other_family"]]) if event["other_family"] else ""
    what = f"edited by {event['detail']}" if event["event"] == "edited" else event["event"].replace("_", " ")
    return Text.assemble(f"release {event['release']}: {what} ", other)


def _voters(models: list[Row]) -> Iterator[Text]:
    yield Text(f"{'Model':>5} {'Seeds':>8} {'Columns':>8} {'Bits asked':>11}", "bold")
    for model in models:
        yield Text(f"{model['voter']:>5} {model['n_seeds']:>8,} {model['length']:>8,} {model['threshold']:>11.1f}")
