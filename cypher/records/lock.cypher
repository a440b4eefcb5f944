// Takes the writer's lock, which lasts as long as the transaction.
MATCH (lock:FieldrankLock)
SET lock.held = true
