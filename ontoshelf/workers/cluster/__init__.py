"""The Dask backend. Nothing else imports Dask, which is an optional extra."""
