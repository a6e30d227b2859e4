"""Legajo on a LangGraph-protocol server: LangGraph's own on one machine, or Aegra on several."""
