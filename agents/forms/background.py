"""Draining the outbox."""

from tools.forms.outbox import send_due
from tools.services import Services


def work(services: Services) -> bool:
    return bool(send_due(services))
