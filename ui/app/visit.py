"""One person's visit: who they are, their language, and how they are told what happened."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NoReturn, cast

import htpy as h
import streamlit as st

from legajo import Legajo
from tools.errors import BadField, LegajoError
from tools.messages import Text, say
from tools.result import Language
from ui.app import safe
from ui.app.components.html_pieces import notice

LANGUAGES = ("es", "en")


def legajo() -> Legajo:
    """The `Legajo` facade, acting as the person who signed in."""
    return cast(Legajo, st.session_state.legajo)


def session() -> str:
    """The secret in this tab's cookie, as the guard read it."""
    return str(st.user.get("session") or "")


def language() -> Language:
    return cast(Language, st.session_state.get("language", "en"))


def t(english: str, /, context: str = "", **parts: object) -> str:
    """A message in the visitor's language."""
    return say(language(), english, context, **parts)


def told(text: Text) -> str:
    """A `Text` in the visitor's language, with the remedy that suits an administrator or a member."""
    return text.shown(language(), st.session_state.get("admin", False))


def complain(sentence: str) -> None:
    """Show an error. Not with `st.error`: escaping for it adds invisible characters, which spoil copying."""
    safe.show(h.div(role="alert")[notice(sentence, "bad")])


@contextmanager
def explained(labels: Mapping[str, str] = {}) -> Iterator[None]:
    """Show a `LegajoError` in place, so that the rest of the screen is still drawn.

    `labels` are what the screen calls the fields that are being saved.
    """
    try:
        yield
    except LegajoError as error:
        if isinstance(error, BadField) and (label := labels.get(error.field)):
            cause = told(error.cause)
            complain(t("Not saved. Check “{label}”: {cause}.", label=label, cause=cause))
        else:
            complain(told(error.text))


def done(sentence: str = "") -> NoReturn:
    """After a change: redraw everything, and show `sentence`, or "Saved.", as a toast."""
    st.session_state.news = sentence or t("Saved.")
    st.rerun()
