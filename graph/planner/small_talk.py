"""Greetings and thanks, answered without a specialist or a language model."""

import re

from tools.language.consent import read_consent
from tools.language.words import fold
from tools.messages import Text, say
from tools.result import Language

_REPLIES = {
    r"\b(thanks?|thx|cheers|appreciated?|gracias|agradezco|amable)\b": Text("You're welcome."),
    r"\b(bye|goodbye|see you|good night|later|weekend|adios|chau|chao|hasta|nos vemos|fin de semana)\b": Text(
        "Goodbye for now."
    ),
    r"\b(who are you|your name|robot|human|quien (eres|sos)|te llamas|humano)\b": Text(
        "I am Legajo, a program that answers from what your firm knows, and cites its sources."
    ),
    r"\b(hi|hello|hey|morning|afternoon|evening|how are you"
    r"|hola|buen[ao]s|buen dia|que tal|como estas)\b": Text(
        'Hello! What do you need? Type "help" to see what I can do here.'
    ),
}


def small_talk(message: str, language: Language) -> str:
    for pattern, reply in _REPLIES.items():
        if re.search(pattern, fold(message)):
            return reply.shown(language)
    if read_consent(message):
        return say(language, "All right. Anything else?")
    return say(language, 'I am here for questions about your work. Type "help" to see what I can do.')
