// Each index, and whether a constraint owns it.
SHOW INDEXES YIELD name, owningConstraint
RETURN name, owningConstraint IS NOT NULL AS owned
