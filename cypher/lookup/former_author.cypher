// The authors that one with this id or key was joined to.
MATCH (author:Author)
WHERE any(key IN coalesce(author.ids, []) + coalesce(author.former_ids, []) WHERE key = $text OR key ENDS WITH ':' + $text)
RETURN author.key AS key
