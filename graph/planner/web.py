"""Reading a request for the web: its query or addresses, or the subject and outline of a report."""

import re

from agents.web.calls import ReadPage, ResumeReport, SearchWeb, WriteReport
from tools.calls import Call
from tools.errors import NotFound
from tools.language.words import FUNCTION_WORDS, words
from tools.result import Language
from tools.scope import Scope
from tools.services import Services
from tools.task import Task
from tools.web.links import ADDRESS
from tools.web.outlines import COMPANY, EXECUTIVE, TOPIC, Outlines, bundled


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.DOTALL)


# A run of spaces and punctuation, matched only from its start, or a long one takes quadratic time.
_GAP = r"(?<![\s,.;])[\s,.;]++"
_WEB = r"(?:the web|the internet|internet|online|la web|la red|google|l[ií]nea)"
_POLITE = (
    r"[\s¿¡]*(?:(?:please|por favor|can you|could you|would you|puedes|podr[ií]as|hola|hi|hello)\b[\s,]*)*"
)
_SEARCH = (
    r"(?:search|look(?: it)? up|look|check|find(?: out)?|b[uú]sca(?:r|me|lo)?|consultar?|averiguar?|mirar?)"
)
_ORDER = _pattern(
    rf"^{_POLITE}(?:{_SEARCH} (?:(?:on|in|en|por) )?{_WEB}|search for|look up|b[uú]sca(?:r|me)?)"
    r"\b[\s,:]*(?:(?:and|y|for|about|sobre|informaci[oó]n (?:sobre|de)) )?"
    rf"|{_GAP}(?:on the (?:web|internet)|(?:en|por) (?:internet|la web))[\s.?!]*$"
)
_KIND = (
    r"(?:report|screening|profile|briefing|dossier|due diligence|deep dive"
    r"|informe|reporte|perfil|dosier|an[aá]lisis de (?:la )?empresa)"
)
_MAKE = (
    r"(?:write|prepare|make|do|run|draft|create|produce|build|compile|generate|put together|give"
    r"|i(?: need| want| would like|['’]d like)|haz(?:me)?|hacer(?:me)?|arm[aá](?:r|me)?|dame|quiero|necesito"
    r"|(?:prep[aá]r|red[aá]ct|elab[oó]r|gen[eé]r|cr[eé]|real[ií]z)[aá]r?(?:me)?|escr[ií]b(?:e|ir)(?:me)?)"
)
_ABOUT = r"(?:(?:on|about|of|for|into|sobre|acerca del?|del?|para)\s|:)"
# "A report" is to be written, whereas "the report" is usually someone else's.
_OPENING = (
    rf"(?:{_MAKE}\s(?:(?:me|us|up|you to \w+|que (?:me )?\w+)\s)?)?"
    r"(?:(?:an?|una?)\s(?:[\w-]+\s){0,4}?|(?:company|executive|research|topic)\s)?"
)
_REPORT = _pattern(
    rf"^{_POLITE}(?:{_OPENING}{_KIND}(?:\s[\w-]+){{0,2}}?\s?{_ABOUT}\s*(?:(?:empresa|directiv[oa])\s{_ABOUT})?"
    r"|screen\s)(?P<subject>.+)"
)
_OWN_SECTIONS = _pattern(
    rf"{_GAP}(?:(?:with|using|con|usando)\s(?:(?:the|these|this|following|las|los|estas|estos|este|siguientes)\s)*"
    r"(?:sections\b|headings\b|secciones\b|apartados\b|(?:outline|esquema|[ií]ndice)\s*:)"
    r"|(?:sections|outline|secciones|esquema)\s*:|covering\b|que cubra\b)[\s:]*(?P<listed>.+)"
)
_NAMED_OUTLINE = _pattern(
    rf"{_GAP}(?:with|using|following|con|usando|seg[uú]n|siguiendo)\s(?:the|my|el|la|mi)\s"
    r"(?:(?:outline|esquema|plantilla)\s(?P<after>.+)|(?P<before>.+)\s(?:outline|template)[\s.?]*$)"
)
_OWN_DOCUMENTS = _pattern(
    rf"{_GAP}(?:(?:and|y|also|tambi[eé]n)\s)*"
    r"(?:with|using|use|including|from|drawing on|con|usando|usa|incluyendo)\s(?:(?:also|tambi[eé]n)\s)?"
    r"(?:our|my|nuestr[oa]s|mis)\s(?:own\s|propi[oa]s\s)?"
    r"(?:documents|files|notes|sources|documentos|archivos|notas|fuentes)(?:\s(?:too|as well|tambi[eé]n))?"
)
RESUME = _pattern(
    rf"{_POLITE}(?:resume|continue|finish|reanuda|contin[uú]a|retoma|termina)\s"
    r"(?:(?:the|my)\s)?(?:report|(?<!resume )(?:el|mi) informe)(?:\s(?P<id>[0-9a-f]{10}))?[\s.?!]*"
)
_BUNDLED = _pattern(
    r"screening|(?:company|executive) profile|topic briefing"
    r"|perfil (?:ejecutivo|de directiv|de empresa)|an[aá]lisis de (?:la )?empresa|informe tem[aá]tico"
)
_COMPANY_WORD = r"(?:company|firm|(?:la )?empresa|(?:la )?compa[nñ][ií]a)"
_OF_COMPANY = _pattern(rf"\b(?:{_COMPANY_WORD}|screen(?:ing)?|due diligence)\b")
_OF_PERSON = _pattern(r"\b(?:profile|perfil|ceo|cfo|directiv[oa]|director[a]?|president[ea]?|founder)\b")
_OF_RULES = _pattern(r"\b(?:act|law|directive|regulation|ley|decreto|reglamento|iso)\b")


def web_call(task: Task, services: Services, scope: Scope, with_files: bool) -> Call:
    if resume := RESUME.fullmatch(task.message):
        return ResumeReport(id=resume["id"] or "")
    outlines = Outlines(services.workspace, scope.user)
    if report := read_report_request(task.question, task.outline, outlines, task.language):
        return report
    if urls := ADDRESS.findall(task.message):
        return ReadPage(urls=urls, with_files=with_files)
    return SearchWeb(query=bare_query(task.question), with_files=with_files)


def touches(services: Services, scope: Scope, message: str) -> float:
    """1 if the message names an outline or resumes a report. A plain "report on" may be about the firm."""
    name, asked = _match(message, Outlines(services.workspace, scope.user))
    named = asked and (name or _BUNDLED.search(message, 0, asked.start("subject")))
    return float(bool(named or RESUME.fullmatch(message)))


def bare_query(text: str) -> str:
    """The request without "search the web for"."""
    return _ORDER.sub("", " ".join(text.split())).strip(" ¿?¡.")


def read_report_request(
    text: str, chosen: list[str] | str | None, outlines: Outlines, language: Language
) -> WriteReport | None:
    """The report asked for, or None for a quick answer. With an outline `chosen`, a bare subject will do."""
    text, with_documents = _OWN_DOCUMENTS.subn("", _ORDER.sub("", text.strip()))
    name, asked = _match(text, outlines)
    if not asked and not chosen:
        return None
    subject = asked["subject"] if asked else text
    preamble = text.removesuffix(subject)
    if listed := _OWN_SECTIONS.search(subject):
        subject, chosen = subject[: listed.start()], chosen or _items(listed["listed"])
    elif named := _NAMED_OUTLINE.search(subject):
        subject, chosen = subject[: named.start()], chosen or named["after"] or named["before"]
    elif len(lines := subject.strip().splitlines()) > 2:
        subject, chosen = lines[0], chosen or lines[1:]
    subject = re.sub(r",? (?:please|por favor)$", "", bare_query(subject.strip(":")))
    if called := re.match(rf"(?:the )?{_COMPANY_WORD} ", subject):
        preamble, subject = preamble + called[0], subject[called.end() :]
    if isinstance(chosen, str) and _is_a_list(chosen, outlines, language):
        chosen = _items(chosen)
    fitting = bundled()[_fitting(preamble, subject)][language].name
    return WriteReport(
        subject=subject.strip('"«»“”'),
        outline=chosen if isinstance(chosen, str) else name or fitting,
        sections=chosen if isinstance(chosen, list) else [],
        with_documents=bool(with_documents),
    )


def _match(text: str, outlines: Outlines) -> tuple[str | None, re.Match[str] | None]:
    """The saved outline that the request names, if any, and the request's parts."""
    for name in sorted((outline.name for outline in outlines.saved()), key=len, reverse=True):
        kind = rf"(?:{_KIND}\s(?:de\s)?)?{re.escape(name)}(?:\s{_KIND})?"
        if asked := _pattern(rf"{_POLITE}{_OPENING}{kind}\s?{_ABOUT}(?P<subject>.+)").match(text):
            return name, asked
    return None, _REPORT.match(text)


def _is_a_list(text: str, outlines: Outlines, language: Language) -> bool:
    """Whether the text is a list of sections, and not the name of an outline."""
    try:
        outlines.named(text, language)
    except NotFound:
        return bool(re.search(r"[,;:\n]", text))
    return False


def _items(listed: str) -> list[str]:
    listed = listed.strip(" .?")
    if "\n" in listed:
        return listed.splitlines()
    *first, last = listed.split(",")
    items = listed.split(";") if ";" in listed else [*first, *re.split(r"\s(?:and|y|e)\s", last, maxsplit=1)]
    return [item[:1].upper() + item[1:] for item in map(str.strip, items)]


def _fitting(preamble: str, subject: str) -> str:
    """The bundled outline that fits the subject. A bare proper name is taken for a company's.

    A wrong guess is easy to see, since the report's title says which outline it follows.
    """
    if _OF_COMPANY.search(preamble):
        return COMPANY
    if _OF_PERSON.search(f"{preamble} {subject}"):
        return EXECUTIVE
    linking = FUNCTION_WORDS["es"] | FUNCTION_WORDS["en"]
    common = [word for word in subject.split() if word.islower() and not linking.issuperset(words(word))]
    return TOPIC if common or _OF_RULES.search(subject) or "briefing" in words(preamble) else COMPANY
