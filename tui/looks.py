"""The families' names and colours, for any widget that draws one."""

from typing import TYPE_CHECKING, cast

from textual.dom import DOMNode

from everestdb.exports.drawing.looks import Looks

if TYPE_CHECKING:
    from everestdb.tui.app import Browser


def looks_of(node: DOMNode) -> Looks:
    return cast("Browser", node.app).looks
