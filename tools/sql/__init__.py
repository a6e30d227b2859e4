"""Reading the firm's databases: what they hold, what may be read of them, and running a query."""
