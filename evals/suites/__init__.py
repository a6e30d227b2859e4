"""One module for each suite, defining `SUITE`. A suite's name is its module's."""
