"""Parsing, linking, citation counts and PageRank in PySpark, as the peer.

It parses only the columns that `snapshot rank` links by, keeps each work's latest record, and stops by the
same rule. The links are partitioned once and cached, so that a round shuffles only the sums.
"""

import time
from collections.abc import Iterator
from pathlib import Path

from fieldrank.graphdb.centralities import DAMPING
from fieldrank.snapshot.partitioned import ROUNDS_A_TEST, TOLERANCE

_SCHEMA = """
    id STRING, doi STRING, title STRING, publication_year INT, type STRING, is_retracted BOOLEAN,
    primary_location STRUCT<source: STRUCT<id: STRING, display_name: STRING>>,
    topics ARRAY<STRUCT<display_name: STRING, score: DOUBLE>>,
    authorships ARRAY<STRUCT<
        author: STRUCT<id: STRING, display_name: STRING>,
        institutions: ARRAY<STRUCT<id: STRING, display_name: STRING, ror: STRING>>
    >>,
    referenced_works ARRAY<STRING>, updated_date DATE
"""


def pagerank(source: Path, folder: Path, cores: int, memory: str) -> Iterator[tuple[str, float]]:
    """Writes `folder/scores`, and gives the seconds of each stage."""
    from pyspark.sql import SparkSession
    from pyspark.sql import functions as F

    began = time.perf_counter()

    def number(address: F.Column) -> F.Column:
        return F.substring(address, len("https://openalex.org/W") + 1, 20).cast("long")

    def lap(name: str) -> tuple[str, float]:
        nonlocal began
        seconds, began = time.perf_counter() - began, time.perf_counter()
        return name, seconds

    settings = {
        "spark.driver.memory": memory,
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": False,
        "spark.ui.showConsoleProgress": False,
        "spark.local.dir": str(folder / "spill"),
        "spark.sql.shuffle.partitions": 2 * cores,
        # It would undo the partitioning that the rounds share.
        "spark.sql.adaptive.enabled": False,
        "spark.sql.autoBroadcastJoinThreshold": -1,
    }
    with SparkSession.builder.master(f"local[{cores}]").config(map=settings).getOrCreate() as spark:
        spark.sparkContext.setLogLevel("ERROR")
        yield lap("Starting")
        spark.read.schema(_SCHEMA).json(str(source / "works")).write.parquet(str(folder / "records"))
        yield lap("Parsing")
        works = (
            spark.read.parquet(str(folder / "records"))
            .select(
                number(F.col("id")).alias("work"),
                F.transform("referenced_works", number).alias("cited"),
                "updated_date",
            )
            .groupBy("work")
            .agg(F.max_by("cited", "updated_date").alias("cited"))
            .cache()
        )
        citations = (
            works.select(F.col("work").alias("citing"), F.explode(F.array_distinct("cited")).alias("work"))
            .where("citing <> work")
            .join(works.select("work").hint("shuffle_hash"), "work", "left_semi")
            .cache()
        )
        counts = citations.groupBy("work").count().cache()
        lists = (
            citations.groupBy("citing")
            .agg(F.collect_list("work").alias("cited"))
            .withColumnRenamed("citing", "work")
            .cache()
        )
        counts.count(), lists.count()
        yield lap("Linking and counting")
        # A work that nobody cites keeps the value 1, and needs no row.
        ranks, rounds = counts.select("work", F.lit(1.0).alias("rank")), 0
        while True:
            share = DAMPING * F.coalesce("rank", F.lit(1.0)) / F.size("cited")
            last, rounds = ranks, rounds + 1
            ranks = (
                lists.join(ranks.hint("shuffle_hash"), "work", "left")
                .select(share.alias("share"), F.explode("cited").alias("work"))
                .groupBy("work")
                .agg((1 + F.sum("share")).alias("rank"))
                .localCheckpoint()
            )
            if rounds % ROUNDS_A_TEST == 0:
                both = ranks.join(last.withColumnRenamed("rank", "last").hint("shuffle_hash"), "work")
                if both.where(F.abs(F.col("rank") - F.col("last")) > TOLERANCE * F.col("rank")).isEmpty():
                    break
        scores = (
            works.select("work")
            .join(ranks, "work", "left")
            .join(counts, "work", "left")
            .fillna({"rank": 1.0, "count": 0})
        )
        [(whole,)] = scores.agg(F.sum("rank")).collect()
        scores.withColumn("rank", F.col("rank") / whole).write.parquet(str(folder / "scores"))
        yield lap(f"PageRank, {rounds} rounds")
