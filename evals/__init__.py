"""Suites, scorers, baselines and benchmarks."""
