// Building an index anew takes a tenth of the time that it takes to update all of it.
DROP INDEX `influence_of_papers` IF EXISTS
