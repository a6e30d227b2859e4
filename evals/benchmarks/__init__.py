"""One module for each benchmark, defining `BENCHMARK`. A benchmark's name is its module's, with hyphens."""
