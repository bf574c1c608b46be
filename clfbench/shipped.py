"""Where the configs, cards and published results that come with clfbench are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds them inside the package; in a checkout they are beside it.
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent

CONFIGS = _ROOT / "configs"
DATASETS = _ROOT / "datasets"
PAPER_RESULTS = _ROOT / "results" / "published" / "paper"
