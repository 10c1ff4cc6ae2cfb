"""The rules of CrucibleBench Phase 1, exactly, with their known holes."""
