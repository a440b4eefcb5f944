// The user's corrections in their order, and the stored ROR registry's digest.
MATCH (c:FieldrankCorrection)
RETURN c.kind AS kind, c.action AS action, c.name AS name, c.to AS to, c.paper AS paper
ORDER BY c.position
