"""Dataset cards, the download cache and the file readers."""
