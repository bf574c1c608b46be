"""Check scikit-learn's trees in an opened model, as it follows their indices unchecked.

clfbench's own trees check themselves as they are loaded.
"""

from typing import Any

from sklearn.ensemble import (
    BaseEnsemble,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
)
from sklearn.tree import BaseDecisionTree

from clfbench.learn.trees.arrays import check_children, check_indices
from clfbench.models.migrations import objects_in


def check_trees(model: Any) -> None:
    """Raise ValueError if a tree anywhere in the model would read outside its arrays."""
    for part in objects_in(model, set()):
        if isinstance(part, BaseDecisionTree) and hasattr(part, "tree_"):
            _check_tree(part.tree_, part.n_features_in_)
        elif isinstance(part, BaseEnsemble):  # it may hand rows to its trees without their checks
            members = getattr(part, "estimators_", [])
            for member in getattr(members, "flat", members):
                if isinstance(member, BaseDecisionTree):
                    _check_tree(member.tree_, part.n_features_in_)
        elif isinstance(part, HistGradientBoostingClassifier | HistGradientBoostingRegressor):
            for each_round in getattr(part, "_predictors", []):
                for tree in each_round:
                    _check_boosted_tree(tree, part.n_features_in_)


def _check_tree(tree: Any, n_features: int) -> None:
    if not 0 < tree.node_count <= tree.capacity:  # its arrays are views of that many nodes
        raise ValueError("a tree has a wrong count of nodes")
    is_leaf = tree.children_left == -1
    check_children(tree.children_left, tree.children_right, is_leaf)
    check_indices("feature", tree.feature[~is_leaf], n_features)


def _check_boosted_tree(tree: Any, n_features: int) -> None:
    is_leaf = tree.nodes["is_leaf"] != 0
    check_children(tree.nodes["left"], tree.nodes["right"], is_leaf)
    splits = tree.nodes[~is_leaf]
    check_indices("feature", splits["feature_idx"], n_features)
    by_subset = splits[splits["is_categorical"] != 0]
    check_indices("category", by_subset["bitset_idx"], len(tree.raw_left_cat_bitsets))
