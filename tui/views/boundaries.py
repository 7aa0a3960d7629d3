"""How well a family's members agree on where the domain starts and ends."""

from collections.abc import Sequence

from rich.text import Text

from everestdb.database.browsing import Spread
from everestdb.exports.drawing.spread import FREE, MISSED, bins, interval, length_bins
from everestdb.tui.drawing.charts import histogram
from everestdb.tui.drawing.words import facts, muted, side_by_side
from everestdb.tui.views.sheet import Sheet


class Boundaries(Sheet):
    key = "b"

    def fetch(self) -> Spread:
        return self.spread

    def draw(self, spread: Spread, width: int) -> Sequence[Text]:
        half = (width - 3) // 2

        def pair(measure: str, lows: Sequence[int], titles: tuple[str, str], colour: str) -> list[Text]:
            ends = zip(titles, (spread[f"{measure}_before"], spread[f"{measure}_after"]), strict=True)
            return side_by_side([histogram(title, bins(values, lows), half, colour) for title, values in ends], half)

        lines = [_summary(spread), Text()]
        if not self.family["alternative"]:
            titles = ("Start: consensus columns missed", "End: consensus columns missed")
            lines += [*pair("missed", MISSED, titles, "blue"), Text()]
        lines += pair("free", FREE, ("Unassigned residues before", "Unassigned residues after"), "cyan")
        lines += [muted("Counted up to the next resolved domain or the protein's end."), Text()]
        return lines + histogram("Length in residues", length_bins(spread["length"], 12), width, "magenta")


def _summary(spread: Spread) -> Text:
    def most(title: str, measure: str) -> str | None:
        values = spread[measure]
        return f"{title} {interval(values.quantile(0.1), values.quantile(0.9))}" if values.counts else None

    middle = facts(most("length", "length"), most("start short by", "missed_before"), most("end by", "missed_after"))
    return Text.assemble(("Middle 80%: ", "bold"), middle)
