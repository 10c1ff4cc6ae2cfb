"""Spreads a run over a Dask cluster. Workers play and send requests; the run allows and journals each one."""
