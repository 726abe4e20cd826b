"""Make and select cases: fresh ones like recorded calls, edge cases, and mutants to catch."""
