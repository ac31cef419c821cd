"""Builds: every position of an opening, enumerated, proved, backed up and kept as Parquet files."""
