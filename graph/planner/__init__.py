"""The offline planner: rules and small classifiers that turn a message into calls, with no language model.

The agents and tools below it get typed calls, and never parse a message themselves.
"""
