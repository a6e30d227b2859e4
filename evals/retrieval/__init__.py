"""What the retrieval suites and benchmarks share: corpora, and the systems that search them."""
