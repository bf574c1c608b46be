"""One entry of a config's `dataset` list: a card's name, or a file and how to read it."""

from pathlib import Path

from clfbench.config.base import Section, Text, Texts


class Source(Section):
    name: Text | None = None
    path: Path | None = None
    test_path: Path | None = None
    label: Text | None = None
    positive: Text | None = None
    group: Text | None = None
    drop: Texts = ()

    @property
    def title(self) -> str:
        """The dataset's name in results."""
        return self.name or (self.path.stem if self.path else "")
