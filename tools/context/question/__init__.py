"""Reading a question: its words, names, identifiers and glossary terms."""
