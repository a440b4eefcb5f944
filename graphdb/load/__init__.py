"""Node and relationship tables into Neo4j, by the bulk importer or through Bolt.

Both take a DuckDB database with a table for each label and type of `graphdb.schema`. A node's row
holds `node`, its number from 0, and a relationship's `start_node` and `end_node`.
"""
