"""Users' words inside line-based formats."""

from everestdb.database.queries import Row


def one_line(text: str) -> str:
    return " ".join(text.split())


def title(family: Row) -> str:
    """The user's name for a family, or else its label."""
    return one_line(family.get("name") or family.get("label") or "")


def not_a_comment(name: str) -> str:
    """A name that can start a line in formats where # starts a comment and // ends a record."""
    return f"%{ord(name[0]):02X}{name[1:]}" if name.startswith(("#", "//")) else name


def domain_name(domain: Row) -> str:
    return f"{domain['protein']}/{domain['seq_start']}-{domain['seq_end']}"
