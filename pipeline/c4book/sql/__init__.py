"""SQL over a build, a book or a proof, with DuckDB."""
