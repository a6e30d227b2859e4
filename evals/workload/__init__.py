"""Invented material for the benchmarks: the same on every run, in both languages, with no text twice."""
