"""LaTeX: the tables of `--format latex`, and the folder that `report --format latex` writes."""
