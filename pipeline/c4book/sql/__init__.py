"""SQL over a build, with DuckDB."""
