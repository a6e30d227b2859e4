"""The services of `compose.yaml` as local processes on loopback, for tests and `legajo bench load`."""
