"""Ranks a whole OpenAlex snapshot on Dask, and takes slices of the result.

Works are divided into partitions by ranges of their ids. A work's number is `partition << 32 | row`, so
numbers rise with the ids. Each task reads and writes files of one folder that all the workers share.
"""
