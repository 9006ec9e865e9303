"""One module a job: load files, or query, compute and write back."""
