"""Turning a question and its query into a template: what the two share becomes a blank."""

import re
from dataclasses import replace

from sqlglot import exp

from tools.language.detection import detect_language
from tools.language.numbers import find_numbers
from tools.language.words import words
from tools.sql.catalog import Database, name_words
from tools.sql.queries.parsing import bind, parse, splice
from tools.sql.queries.running import QueryRunner
from tools.sql.saved.templates import Blank, Calendar, Template, period_parameters
from tools.sql.values.fit import best_fit, read_words
from tools.sql.values.literals import comparisons, matching_values

_DATED = re.compile(r"(19|20)\d\d($|[-/%])")
_FIRST_PERSON = frozenset(
    words("i me my mine myself yo mi mis mío mía míos mías conmigo tengo llevo estoy he")
)
_ASKER = ("user", "email", "full_name")

Place = tuple[int, int]


def generalise(
    question: str, sql: str, database: Database, reader: QueryRunner, calendar: Calendar
) -> Template:
    """Make a template, with a blank for each period, value or number in both the question and the SQL."""
    known = replace(reader, today=calendar.now.date()).parameters
    periods = calendar.periods(question)
    if periods:
        sql = bind(sql, {"year": calendar.now.year}, database.dialect)
    tree = parse(sql, database.dialect)
    literals = {(n.meta["start"], n.meta["end"]): n for n in tree.find_all(exp.Literal) if "start" in n.meta}
    template = Template(question=question, sql=sql)
    names: dict[Place, str] = {}

    dated = {at: node for at, node in literals.items() if _DATED.match(node.name)}
    if periods and dated:
        template.window = periods[0].window
        spelt = period_parameters(template.window)
        found = {at: _period_name(node, spelt) for at, node in dated.items()}
        if len(periods) == 1 and _whole_period(set(found.values()), spelt):
            names |= found
            start, end = periods[0].start, periods[0].end
            template.blanks.append(Blank(kind="period", start=start, end=end, parameters=[*found.values()]))

    def add(blank: Blank, places: list[Place]) -> None:
        taken = [(b.start, b.end) for b in template.blanks] + [(p.start, p.end) for p in periods]
        if not any(start < blank.end and blank.start < end for start, end in taken):
            if blank.parameters[0] in (*names.values(), *known):
                blank.parameters[0] += f"_{len(template.blanks) + 1}"
            template.blanks.append(blank)
            names.update(dict.fromkeys(places, blank.parameters[0]))

    said = read_words(question)
    compared = [one for one in comparisons(sql, database) if not one.pattern]
    for one in compared:
        fit = best_fit(said, one.text)
        run = said[fit.first : fit.last + 1] if fit else []
        if all(word.grammatical for word in run):
            continue
        # The words must lead back to this value: "pending" may be why the query says 'pending review'.
        typed = replace(one, text=question[run[0].start : run[-1].end])
        if typed == one or one.text in matching_values(typed, database, reader, trust_index=True):
            name = "_".join(name_words(one.column)) or "value"
            blank = Blank(kind="value", start=run[0].start, end=run[-1].end, parameters=[f"the_{name}"])
            add(blank, [other.at for other in compared if other.text == one.text])

    numbers = find_numbers(question, detect_language(question))
    for number in numbers:
        places = [at for at, node in literals.items() if node.is_number and node.to_py() == number.value]
        alone = len(places) == 1 == sum(other.value == number.value for other in numbers)
        if (
            alone
            and not number.ambiguous
            and isinstance(literals[places[0]].parent, exp.Predicate | exp.Limit)
        ):
            add(Blank(kind="number", start=number.start, end=number.end, parameters=["number"]), places)

    # Literals that equal the asker's identity or today's date become those parameters.
    implied = {
        str(known[name]): name for name in (*_ASKER, *(() if periods else ("today", "year"))) if known[name]
    }
    texts = {at: f":{implied[node.name]}" for at, node in literals.items() if node.name in implied}
    texts |= {at: "CAST(:year AS CHAR(4))" for at in texts if texts[at] == ":year" and literals[at].is_string}
    template.sql = splice(sql, texts | {at: f":{name}" for at, name in names.items()})
    template.blanks.sort(key=lambda blank: blank.start)
    return template


def is_personal(template: Template) -> bool:
    """Whether a first-person question has SQL with no `:user`, `:email` or `:full_name`.

    Shared, "my tasks" with the asker's id written into it would give everyone that asker's tasks.
    """
    question = re.sub(r"(?i)\b(show|give|tell|get|find) me\b", "", template.question)
    return bool(_FIRST_PERSON & set(words(question))) and not any(
        f":{name}" in template.sql for name in _ASKER
    )


def _period_name(node: exp.Literal, spelt: dict[str, object]) -> str:
    """The period parameter that a date literal spells, or "" if it spells none."""
    found = [name for name, value in spelt.items() if str(value) == node.name]
    found = [name for name in found if isinstance(spelt[name], int) == node.is_number]
    if "period_day" in found and isinstance(node.parent, exp.EQ):
        return "period_day"
    upper = isinstance(node.parent, exp.LTE) or node.arg_key == "high"
    return "period_last" if upper and "period_last" in found else next(iter(found), "")


def _whole_period(used: set[str], spelt: dict[str, object]) -> bool:
    """Every date in the query is an edge of the period, and no edge is missing."""
    opens, closes = "period_start" in used, bool(used & {"period_end", "period_last", "period_last_moment"})
    by_edges = (opens, closes) == ("period_start" in spelt, "period_end" in spelt)
    return "" not in used and (by_edges or not (opens or closes))
