// Takes all papers out of a field.
MATCH (:Field {name: $name})<-[membership:IN_FIELD]-()
CALL (membership) { DELETE membership } IN TRANSACTIONS OF 20000 ROWS
