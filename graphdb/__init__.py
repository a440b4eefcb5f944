"""Neo4j: the local server, schema, load, projection, GDS calls and write-back."""
