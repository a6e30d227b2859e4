"""Greetings and thanks, answered without a specialist or a language model."""

import re

from tools.language.consent import read_consent
from tools.language.words import fold
from tools.messages import Text, say
from tools.result import Language

_REPLIES = {
    r"\b(thanks?|thx|cheers|appreciated?|gracias|agradezco|amable)\b": Text(
        es="De nada.", en="You're welcome."
    ),
    r"\b(bye|goodbye|see you|good night|later|weekend|adios|chau|chao|hasta|nos vemos|fin de semana)\b": Text(
        es="Hasta pronto.", en="Goodbye for now."
    ),
    r"\b(who are you|your name|robot|human|quien (eres|sos)|te llamas|humano)\b": Text(
        es="Soy Legajo, un programa que responde con lo que sabe tu despacho y cita sus fuentes.",
        en="I am Legajo, a program that answers from what your firm knows, and cites its sources.",
    ),
    r"\b(hi|hello|hey|morning|afternoon|evening|how are you"
    r"|hola|buen[ao]s|buen dia|que tal|como estas)\b": Text(
        es="¡Hola! ¿Qué necesitas? Escribe «ayuda» para ver lo que puedo hacer aquí.",
        en='Hello! What do you need? Type "help" to see what I can do here.',
    ),
}


def small_talk(message: str, language: Language) -> str:
    for pattern, reply in _REPLIES.items():
        if re.search(pattern, fold(message)):
            return reply.shown(language)
    if read_consent(message):
        return say(language, es="De acuerdo. ¿Algo más?", en="All right. Anything else?")
    return say(
        language,
        es="Estoy aquí para tus preguntas de trabajo. Escribe «ayuda» para ver lo que puedo hacer.",
        en='I am here for questions about your work. Type "help" to see what I can do.',
    )
