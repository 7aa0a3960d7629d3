"""The database's views and tables, each opening to its columns."""

from itertools import groupby

from rich.text import Text
from textual.widgets import Tree

from everestdb.database.queries import Row
from everestdb.tui.drawing.words import muted


class SchemaTree(Tree[Row]):
    """Each node's data has the `name` to insert and its `comment`."""

    def __init__(self) -> None:
        super().__init__("schema")
        self.show_root = False
        self.guide_depth = 2

    def show(self, schema: list[Row]) -> None:
        self.clear()
        tables = None
        for relation, rows in groupby(schema, key=lambda row: row["relation"]):
            columns = list(rows)
            if columns[0]["kind"] == "table":
                tables = tables or self.root.add(muted("tables behind them"))
            about = {"name": relation, "comment": columns[0]["relation_comment"]}
            node = (tables or self.root).add(Text(relation), about)
            for column in columns:
                label = Text.assemble(column["column"], " ", muted(column["type"].lower()))
                node.add_leaf(label, {"name": column["column"], "comment": column["comment"]})
