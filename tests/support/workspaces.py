"""Files to add, and ways to see what a workspace holds."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

from sqlalchemy import func, select

from tools.library.identity import stored_messages
from tools.storage.tables import whole_schema

ROOT = Path(__file__).parents[2]
_DIE = """
import os, pkgutil
owner, name, calls = pkgutil.resolve_name({owner!r}), {name!r}, []
real = getattr(owner, name)
def dying(*arguments, **options):
    result = real(*arguments, **options)
    calls.append(name)
    return os.kill(os.getpid(), {sent}) if len(calls) == {times} else result
setattr(owner, name, dying)
"""
_SEARCH = """import sys
print(*(p for p in sys.argv[2:] if bytes.fromhex(sys.argv[1]) in open(p, "rb").read().lower()))"""


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def conversation(title, date, *lines):
    """A line is "Speaker: text", or a message as JSON has it."""
    said = [
        dict(zip(("speaker", "text"), line.split(": ", 1), strict=True)) if isinstance(line, str) else line
        for line in lines
    ]
    return {"title": title, "date": date, "messages": said}


def conversations(*entries):
    return json.dumps({"conversations": entries}).encode()


def counts(report):
    assert report.failed == []
    return report.added, report.updated, report.unchanged


def current_text(legajo):
    """All that ordinary search can find."""
    return "\n".join(piece.text for one in legajo.sources.list() for piece in legajo.sources.read(one.id))


def messages_of(legajo, source):
    with legajo.services.workspace.read() as db:
        return stored_messages(db, source)


def rows_in(legajo, table):
    with legajo.services.workspace.read() as db:
        return db.scalar(select(func.count()).select_from(whole_schema().tables[table]))


def holders(legajo, needle):
    """The files of the workspace, and the tables of its database, that hold these bytes in any case."""
    workspace = legajo.services.workspace
    needle = needle.encode() if isinstance(needle, str) else needle
    files = [path for path in workspace.folder.rglob("*") if path.is_file()]
    # Closing a SQLite file in this process would release the locks of its open connections.
    search = [sys.executable, "-S", "-c", _SEARCH, needle.lower().hex(), *files]
    found = subprocess.check_output(search, text=True)
    with workspace.read() as db:
        tables = [
            table.name
            for table in whole_schema().sorted_tables
            for row in db.execute(select(table))
            for cell in row
            if needle.lower() in (cell if isinstance(cell, bytes) else str(cell).encode()).lower()
        ]
    return {*(Path(path).name for path in found.split()), *tables}


def start(workspace, *arguments, before="", **variables):
    """`legajo` as a process of its own, which first runs the code in `before`."""
    code = f"{before}\nfrom ui.cli.main import main\nmain()"
    return subprocess.Popen(
        [sys.executable, "-c", code, *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | {"LEGAJO_WORKSPACE": str(workspace)} | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def dying_after(function, times=1, sent=signal.SIGKILL):
    """Code for `before`, by which the process is signalled once `function` has run so many times."""
    owner, _, name = function.rpartition(".")
    return _DIE.format(owner=owner, name=name, times=times, sent=int(sent))


def variables_of(settings):
    url = settings.database_url
    return {"LEGAJO_DATABASE_URL": url.get_secret_value()} if url else {}


def ended(process):
    out, err = process.communicate()
    return subprocess.CompletedProcess(process.args, process.returncode, out, err)


def run(workspace, *arguments, **options):
    return ended(start(workspace, *arguments, **options))


def refusal(done):
    """The one line with which a command failed."""
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    return done.stderr
