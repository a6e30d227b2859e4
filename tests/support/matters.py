"""A small matter, and a scripted model that reads it. It answers by what each prompt holds, in any order."""

import re
from email.message import EmailMessage

MATTER = "ferrer"
LEASE = """# Lease of the Ferrer warehouse

Signed on 3 February 2025 between Ferrer Logistics and Nadia Roca.

The rent is 900 euros a month. A notice of breach must be cured within 10 working days.
"""


def mail(subject, day, text, sender="Nadia Roca <nadia@roca.example>"):
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = sender, "ana@firm.example", subject
    message["Date"], message["Message-ID"] = (
        f"{day} 2025 10:00 +0000",
        f"<{subject.replace(' ', '-')}@x.example>",
    )
    message.set_content(text)
    return bytes(message)


def due(text, day, who="", **more):
    return {"kind": "commitment", "text": text, "due": day, "who": who, **more}


# Each file, with words that mark its passage, and the facts that the model reports from it.
FILES = {
    "lease.md": (
        LEASE.encode(),
        "The rent is 900",
        [
            {"kind": "term", "text": "The rent is 900 euros a month."},
            {"kind": "term", "text": "A breach must be cured within 10 working days of its notice."},
        ],
    ),
    "hearing.eml": (
        mail(
            "Hearing",
            "03 Mar",
            "The hearing is on 20 March 2025 at 10:00. I will send the survey by 14 March.",
        ),
        "The hearing is on",
        [
            due("Attend the hearing", "2025-03-20", "Nadia Roca", time="10:00", lapses=True),
            due("Send the survey", "2025-03-14", "Nadia Roca"),
        ],
    ),
    "postponed.eml": (
        mail(
            "New date",
            "06 Mar",
            "The court has put the hearing off to 2 April 2025. Quillfeather is the judge.",
        ),
        "put the hearing off",
        [
            due("Attend the hearing", "2025-04-02", "Nadia Roca", lapses=True),
            {"kind": "person", "text": "Quillfeather is the judge."},
        ],
    ),
    "survey.eml": (
        mail("Survey", "07 Mar", "Here is the survey that I promised."),
        "Here is the survey",
        [{"kind": "event", "text": "Nadia Roca delivered the survey."}],
    ),
    "rent.eml": (
        mail("Rent", "08 Mar", "Agreed: the rent is 950 euros a month from now on."),
        "the rent is 950",
        [{"kind": "term", "text": "The rent is now 950 euros a month."}],
    ),
    "notice.eml": (
        mail("Notice", "10 Mar", "Ferrer received the notice of breach on 10 March 2025."),
        "received the notice",
        [{"kind": "event", "text": "Ferrer received the notice of breach on 10 March 2025."}],
    ),
}


def add(legajo, *names, collection=MATTER):
    return [legajo.sources.upload(name, FILES[name][0], collection).sources[0] for name in names]


def is_a_revision(request):
    return "<facts>" in request.prompt


def reader(request):
    return _revision(request.prompt) if is_a_revision(request) else _extraction(request.prompt)


def _extraction(prompt):
    passages = re.findall(r"<passage \[(\d+)\]>(.*?)</passage>", prompt, re.DOTALL)
    return {
        "facts": [
            fact | {"passages": [int(number)]}
            for _, words, facts in FILES.values()
            for number, text in passages
            for fact in facts
            if words in text
        ]
    }


def _revision(prompt):
    def fact(words, new=False):
        found = re.search(rf"^\[(\d+)\] {'NEW' * new}.*{words}", prompt, re.MULTILINE)
        return found and int(found[1])

    def line(words):
        found = re.search(rf"^L(\d+) .*{words}", prompt, re.MULTILINE)
        return found and int(found[1])

    edits = {"lines": [], "changes": [], "links": [], "deadlines": []}
    for earlier, later, kind in (
        ("hearing.*03-20", "hearing.*04-02", "moves"),
        ("Send the survey", "delivered the survey", "closes"),
        ("rent is 900", "rent is now 950", "replaces"),
    ):
        if fact(earlier) and fact(later, new=True):
            edits["links"].append({"earlier": fact(earlier), "later": fact(later), "kind": kind})
    if new := fact("rent is now 950", new=True):
        edits["lines"].append(
            {"section": "terms", "text": f"The rent is 950 euros [{new}].", "replaces": line("900")}
        )
        change = {"subject": "Rent", "old": "900 euros", "new": "950 euros"}
        edits["changes"].append(change | {"old_fact": fact("rent is 900"), "new_fact": new})
    elif new := fact("rent is 900", new=True):
        edits["lines"].append({"section": "terms", "text": f"The rent is 900 euros [{new}]."})
    if new := fact("the judge", new=True):
        edits["lines"].append({"section": "people", "text": f"The judge is Quillfeather [{new}]."})
    if (notice := fact("received the notice", new=True)) and (period := fact("10 working days")):
        cure = {"what": "Cure the breach", "who": "Ferrer", "due": "2025-03-10 + workdays(10)"}
        edits["deadlines"].append(cure | {"facts": [period, notice]})
    return edits
