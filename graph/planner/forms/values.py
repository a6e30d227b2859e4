"""Reading the values in a message, onto a copy of the draft."""

import dataclasses
import re
from typing import Any

from agents.forms.dialogue import Dialogue
from agents.forms.edits import doubt_about
from agents.forms.wording import listed, shown
from graph.planner.forms import intent
from tools.forms.drafts import Origin
from tools.forms.form import Bilingual, Field, Values
from tools.forms.understanding.labels import fields_named, labels_of
from tools.forms.understanding.placing import FoundValues
from tools.forms.understanding.reading import understand
from tools.forms.validation import expected
from tools.language.consent import read_consent
from tools.language.numbers import ORDINALS
from tools.language.words import content_words, fold, words
from tools.messages import Text, say
from tools.text.markdown import plain

USER = Origin(kind="user")
SHORT_REPLY = 4
_NAME_IT = Text("I need something definite. Whatever you write in quotes, I put as it is.")
_EMPTYING = re.compile(r"\b(remove|clear|delete|drop|without|quita|quitar|borra|borrar|elimina|sin)\b")
_SKIPPING = re.compile(r"(skip( it)?|leave it (blank|empty|out)|omit(ir|elo)|(dejalo )?(en blanco|vacio))\W*")
_CHANGING = re.compile(r"\b(change|edit|fix|correct|wrong|cambi\w+|corrig\w+|corregir|mal|incorrect[oa]?)\b")


def apply_reply(dialogue: Dialogue) -> bool:
    """Like `apply_message`, but a "no" to the summary that changes nothing asks what to change."""
    message = dialogue.task.message
    refuses = read_consent(message) == "no" or words(message)[:1] in (["no"], ["nope"])
    understood = apply_message(dialogue, message)
    idle = dialogue.unchanged and not (dialogue.doubts or dialogue.question or dialogue.remarks)
    if refuses and idle and dialogue.is_under_review:
        dialogue.question = say(
            dialogue.language, "I have sent nothing. What should I change? You can also say “cancel”."
        )
    return understood or bool(dialogue.question)


def apply_message(dialogue: Dialogue, message: str) -> bool:
    """Put the message's values into the draft, and return whether it was meant for the form at all."""
    draft, situation = dialogue.draft, dialogue.situation
    unplaced, offered = draft.unplaced, draft.offered
    asked = situation.form.fields[situation.asked[0]] if situation.asked else None
    if chosen := _chosen_field(dialogue, message, unplaced):
        dialogue.put({chosen: unplaced[chosen]}, USER)
        return True
    if asked and (option := _chosen_option(message, offered)) is not None:
        dialogue.put({asked.name: [option] if asked.many else option}, USER)
        return True

    if asked and _SKIPPING.fullmatch(fold(message)):
        dialogue.put({asked.name: None}, USER)
        return True

    describing = asked and asked.kind == "prose" and not message.rstrip().endswith("?")
    describing = describing and (len(words(message)) > 8 or not intent.is_enquiry(message))
    stated, doubtful = (message, "") if describing else intent.without_questions(message)
    found = understand(f"{stated} {doubtful}".strip(), situation)
    # "On Monday?" proposes a day. "Is Monday a holiday?" does not.
    if doubtful and understand(doubtful, situation).unexplained:
        found = understand(stated, situation)
    _keep(dialogue, found)
    if found or not draft.version or _change_by_name(dialogue, stated):
        return True
    asks_more = stated != message.strip() and read_consent(stated)
    if not stated or asks_more or len(content_words(stated)) > SHORT_REPLY:
        return False
    if asked and asked.kind != "prose" and not read_consent(stated):
        dialogue.doubts[asked.name] = Bilingual.of(_NAME_IT) if asked.kind == "text" else expected(asked)
    return True


def _keep(dialogue: Dialogue, found: FoundValues) -> None:
    fields, language = dialogue.form.fields, dialogue.language
    dialogue.put(found.values, USER)
    for name, readings in found.doubts.items():
        dialogue.doubts[name] = _doubt(fields[name], readings, labels_of(dialogue.form)[name].currency)
        dialogue.offered[name] = readings
    if found.unplaced:
        name, value = next(iter(found.unplaced.items()))
        said = shown(fields[name], value, dialogue.situation.choices[name], language)
        titles = listed(
            [f"**{plain(fields[name].title(language))}**" for name in found.unplaced], language, either=True
        )
        dialogue.question = say(dialogue.language, "Is {said} for {titles}?", said=said, titles=titles)
        dialogue.unplaced = found.unplaced


def _doubt(field: Field, readings: list[Any], currency: str | None) -> Bilingual:
    if currency and not readings:
        return Bilingual.of(Text("I need it in {currency}.", currency=currency))
    return doubt_about(field, readings)


def _chosen_field(dialogue: Dialogue, message: str, unplaced: Values) -> str | None:
    if not unplaced or len(words(message)) > SHORT_REPLY + 1:
        return None
    if understand(message, dataclasses.replace(dialogue.situation, asked=[])).values:
        return None
    named = fields_named(message, dialogue.form, unplaced.keys() & dialogue.form.fields.keys())
    return named[0] if len(named) == 1 else _chosen_option(message, list(unplaced))


def _chosen_option(message: str, offered: list[Any]) -> Any:
    """The option that "2" or "the second one" picks from a numbered list, or None."""
    said = [word for word in content_words(message) if word not in ("one", "option", "opcion", "please")]
    if len(said) != 1 or said[0] in offered:
        return None
    place = int(said[0]) if said[0].isdecimal() and len(said[0]) < 3 else ORDINALS.get(said[0], 0)
    return offered[place - 1] if 0 < place <= len(offered) else None


def _change_by_name(dialogue: Dialogue, message: str) -> bool:
    """Handle "change the date", "remove the project", or a bare field name after "what should I change?"."""
    text, situation = fold(message), dialogue.situation
    named = fields_named(_CHANGING.sub("", _EMPTYING.sub("", text)), dialogue.form, dialogue.form.fields)
    bare = situation.correcting and not situation.asked and len(content_words(message)) <= 2
    if len(named) != 1 or not (bare or _EMPTYING.search(text) or _CHANGING.search(text)):
        return False
    field = dialogue.form.fields[named[0]]
    if field.read_only:
        dialogue.refuse_change(field.title(dialogue.language))
    elif _EMPTYING.search(text):
        dialogue.put({field.name: None}, USER)
    else:
        dialogue.doubts[field.name] = Bilingual()
    return True
