"""The ways in. They show results and decide nothing."""
