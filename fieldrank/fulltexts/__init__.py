"""Full texts in the graph: keeping them, matching them to papers, and their evidence."""
