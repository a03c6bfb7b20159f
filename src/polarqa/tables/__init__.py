"""Tables in and out, a row at a time: CSV, TSV, xlsx, JSON, JSON Lines and Parquet."""
