"""The three looks. Drawings use only the terminal's colour names, which each theme gives its own shades."""

from dataclasses import replace

from rich.terminal_theme import TerminalTheme
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

DARK = Theme(
    name="dark",
    primary="#6cb6ff",
    secondary="#56d4dd",
    accent="#6cb6ff",
    success="#7ccf8a",
    warning="#e8b959",
    error="#f47f7a",
    foreground="#dde3ea",
    background="#14181f",
    surface="#1c222b",
    panel="#252d39",
    variables={"row-cursor": "#2b3a50", "border-blurred": "#3a4554", "scrollbar-background": "#1c222b"},
)
LIGHT = Theme(
    name="light",
    dark=False,
    primary="#0b5cc4",
    secondary="#0e7480",
    accent="#0b5cc4",
    success="#1a7534",
    warning="#946000",
    error="#c0262d",
    foreground="#1f2630",
    background="#ffffff",
    surface="#f2f4f7",
    panel="#e3e8ee",
    variables={"row-cursor": "#d9e8fb", "border-blurred": "#c3cbd6", "scrollbar-background": "#f2f4f7"},
)
# The terminal's own background and palette, whichever they are. Cursors are reversed text, so it needs no colour.
TERMINAL = replace(
    BUILTIN_THEMES["ansi-dark"],
    name="terminal",
    accent="ansi_blue",
    variables=BUILTIN_THEMES["ansi-dark"].variables
    | {
        "row-cursor": "ansi_default",
        "border-blurred": "ansi_default",
        "block-cursor-foreground": "ansi_default",
        "block-cursor-background": "ansi_default",
        "block-cursor-text-style": "reverse",
        "block-cursor-blurred-text-style": "bold underline",
        "input-cursor-foreground": "ansi_default",
        "input-cursor-background": "ansi_default",
        "input-cursor-text-style": "reverse",
        "footer-key-foreground": "ansi_blue",
        "scrollbar-background": "ansi_default",
    },
)
THEMES = (DARK, LIGHT, TERMINAL)


def palette(theme: Theme) -> TerminalTheme:
    """What black, red, green, yellow, blue, magenta, cyan and white mean in a theme."""

    def rgb(colour: str | None) -> tuple[int, int, int]:
        return Color.parse(str(colour)).rgb

    named = ["#000000", theme.error, theme.success, theme.warning, theme.primary, "#b56fe0", theme.secondary, "#ffffff"]
    return TerminalTheme(rgb(theme.background), rgb(theme.foreground), [rgb(colour) for colour in named])
