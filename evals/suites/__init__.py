"""One module a suite, each with a `SUITE`. Its name is the module's."""
