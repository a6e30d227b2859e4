"""A matter's brief and agenda.

A model reads each version of a source once, alone, into facts (`extraction`). A second call works new facts
into the brief, and links them to earlier ones (`revision`). Code derives the agenda from the facts and links.
"""
