"""Records into the graph, through the importer or through Bolt."""
