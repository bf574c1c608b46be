"""The names that a config's `dataset` may use: the cards, and the suites made of them."""

from clfbench import shipped

_SUITES = {
    "paper": "breast-cancer iris wine heart ilpd australian user-knowledge",
    "uci-small": """
        australian balance-scale banknote breast-cancer breast-cancer-original car dermatology
        ecoli german glass haberman heart house-votes ilpd ionosphere iris magic04 parkinsons
        satimage seeds segment sonar spambase tic-tac-toe transfusion user-knowledge vehicle wine
        winequality-red yeast
    """,
    "uci-large": "adult letter-recognition magic04 mushroom pendigits satimage spambase",
}


def card_names() -> list[str]:
    return sorted(path.stem for path in shipped.DATASETS.glob("*.yaml"))


def suites() -> dict[str, tuple[str, ...]]:
    return {name: tuple(cards.split()) for name, cards in _SUITES.items()}
