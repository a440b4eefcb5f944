// Which of Fieldrank's labels are in use.
CALL db.labels() YIELD label
WHERE label IN $labels
RETURN label ORDER BY label
