"""Failures that a user can act on. Each message is one line: the thing, the cause and the remedy."""


class LegajoError(Exception):
    """Shown to the user as it is."""


class NotFound(LegajoError):
    """It does not exist, or the user may not know that it does."""


class NotAllowed(LegajoError):
    """The user may see it, but not do this to it."""


class Busy(LegajoError):
    """Someone else holds it; trying again later will work."""
