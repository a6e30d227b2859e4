"""One module a benchmark, each with a `BENCHMARK`. Its name is the module's, with hyphens."""
