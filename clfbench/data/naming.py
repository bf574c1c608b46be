"""Naming several columns or cells in a message."""

from collections.abc import Sequence

from clfbench.data.cells import quoted


def listed(names: Sequence[str], most: int = 20) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + more
