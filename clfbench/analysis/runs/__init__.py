"""From stored runs and quoted scores to one table of results, datasets by methods."""
