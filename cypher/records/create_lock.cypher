// The node whose write lock is the writer's lock.
MERGE (:FieldrankLock)
