"""Where things are done. A remedy reads as a command on the command line, and as a place in the app."""

from typing import Any, NamedTuple, Self

from tools.messages import Text, Wordings


class Place(NamedTuple):
    name: Text
    """As the app's screens and tabs are called."""
    admins_only: bool = False


AGENDA = Place(Text("Agenda"))
MATTERS = Place(Text("Matters"))
SOURCES = Place(Text("Sources"))
UPLOADS = Place(Text("Sources > Upload files"))
CONNECTORS = Place(Text("Connectors"))
REPORTS = Place(Text("Activity > Reports"))
ANSWERS = Place(Text("Activity > Answers"))
DATABASES = Place(Text("Settings > Databases"))
FORMS = Place(Text("Settings > Forms"))
OUTLINES = Place(Text("Settings > Outlines"))
MEMORY = Place(Text("Settings > Memory"))
CHANNELS = Place(Text("Settings > Channels"))
MODEL = Place(Text("Settings > Model"), admins_only=True)
WEB = Place(Text("Settings > Web"), admins_only=True)
WORKSPACE = Place(Text("Settings > Workspace"), admins_only=True)
USERS = Place(Text("People > Users"), admins_only=True)
COLLECTIONS = Place(Text("People > Collections"), admins_only=True)
TOKENS = Place(Text("People > Tokens"), admins_only=True)


class Remedy(Text):
    """`action` says what to do, as an infinitive. With no `place`, only the command line can do it.

    `cli` is the command line's sentence, with `{}` for the command.
    """

    def __new__(
        cls, action: Text, *, place: Place | None, command: str, cli: str = "Run {}.", admin: bool = False
    ) -> Self:
        if place:
            own = Text("To {action}, go to {place}.", action=action, place=place.name)
        else:
            own = Text("To {action}, you need the command line.", action=action)
        asked = Text("To {action}, ask an administrator.", action=action)
        members = asked if admin or not place or place.admins_only else own
        return cls.of(_for_members(own, members)._replace(cli=cli.format(f"`{command}`")), [command])


def for_admins(en: str, **wording: Any) -> Text:
    """A remedy that names no command, and that only an administrator can apply. It takes what `Text` does."""
    text = Text(en, **wording)
    asked = Text("Ask an administrator to look into it.")
    return Text.of(_for_members(text, asked), text.commands)


def model_settings(setting: str = "") -> Text:
    """Where the model is set up, as part of a sentence. A `setting` is among the advanced ones."""
    if not setting:
        return Text.of(MODEL.name.wordings._replace(cli="the model's settings"), ["legajo setup"])
    advanced = Text("{place} > Advanced settings", place=MODEL.name)
    wordings = advanced.wordings._replace(cli=f"the model's settings (model.{setting})")
    return Text.of(wordings, [f"legajo config model.{setting} VALUE"])


def _for_members(text: Text, members: Text) -> Wordings:
    """`text`, with other words for whoever is no administrator."""
    return text.wordings._replace(es_member=members.wordings.es, en_member=members.wordings.en)


def _listing(action: Text, place: Place, command: str, cli: str = "{} lists them.") -> Remedy:
    return Remedy(action, place=place, command=command, cli=cli)


LIST_SOURCES = _listing(Text("see your sources"), SOURCES, "legajo sources")
LIST_COLLECTIONS = _listing(Text("see your collections"), SOURCES, "legajo sources", "{} shows yours.")
LIST_CONNECTORS = _listing(Text("see your connectors"), CONNECTORS, "legajo connectors")
LIST_THREADS = _listing(Text("see your threads"), ANSWERS, "legajo threads", "{} lists yours.")
LIST_TURNS = _listing(Text("see your answers"), ANSWERS, "legajo threads show", "{} gives each turn's id.")
LIST_AGENDA = _listing(Text("see your agenda"), AGENDA, "legajo agenda --all")
LIST_NOTES = _listing(Text("see your notes"), MEMORY, "legajo memory", "{} lists yours.")
LIST_REPORTS = _listing(Text("see your reports"), REPORTS, "legajo reports", "See {}.")
LIST_OUTLINES = _listing(Text("see your outlines"), OUTLINES, "legajo outlines", "See {}.")
LIST_DATABASES = _listing(Text("see those that there are", context="feminine"), DATABASES, "legajo databases")
LIST_QUERIES = _listing(Text("see those that there are", context="feminine"), DATABASES, "legajo queries")
LIST_FORMS = _listing(
    Text("see those that there are"), FORMS, "legajo forms list", "{} shows those that there are."
)
LIST_USERS = _listing(Text("see those that there are"), USERS, "legajo users")
LIST_TOKENS = _listing(Text("see those that there are"), TOKENS, "legajo tokens")

ADD_SOURCES = Remedy(Text("add files"), place=UPLOADS, command="legajo add PATH", cli="Add some with {}.")
CHANGE_SPREADSHEETS = Remedy(
    Text("add or remove one"),
    place=SOURCES,
    command="legajo add",
    cli="Change it with {} and `remove`.",
)
CONNECT_DATABASE = Remedy(
    Text("connect a database"),
    place=DATABASES,
    command="legajo connect NAME URL",
    admin=True,
)
ADD_FORM = Remedy(Text("add a form"), place=FORMS, command="legajo forms add FILE", admin=True)
CHOOSE_MODEL = Remedy(
    Text("choose a model"),
    place=MODEL,
    command="legajo setup",
    cli="Choose one with {}, or set LEGAJO_MODEL.",
)
ADD_CHANNEL = Remedy(Text("set it up"), place=CHANNELS, command="legajo channels add", admin=True)
LINK_ACCOUNT = Remedy(Text("get a code"), place=CHANNELS, command="legajo channels link")
TURN_WEB_ON = Remedy(Text("turn it on"), place=WEB, command="legajo config web.enabled true")
TURN_WEB_OFF = Remedy(Text("turn the web off"), place=WEB, command="legajo config web.enabled false")
SET_REGION = Remedy(
    Text("change the default language or the time zone"),
    place=WORKSPACE,
    command="legajo config region",
)
CHECK_HEALTH = Remedy(
    Text("learn what leaves the machine and where it goes"),
    place=WORKSPACE,
    command="legajo doctor",
)
ADD_USER = Remedy(
    Text("add or disable a user"),
    place=USERS,
    command="legajo users add NAME --email ADDRESS",
)
ADD_COLLECTION = Remedy(
    Text("create it"), place=COLLECTIONS, command="legajo collections add", cli="{} makes one."
)
GRANT_COLLECTION = Remedy(
    Text("give access to a collection"),
    place=COLLECTIONS,
    command="legajo collections grant COLLECTION NAME",
)
REINDEX = Remedy(Text("rebuild the index"), place=None, command="legajo reindex")
BACK_UP = Remedy(Text("make or restore a backup"), place=None, command="legajo backup FILE")
EVALUATE = Remedy(Text("run an evaluation"), place=None, command="legajo eval")


def list_tables(database: str) -> Remedy:
    return _listing(Text("see those that it has"), DATABASES, f"legajo databases show {database}")


def resume_report(report: str) -> Remedy:
    return Remedy(
        Text("search only for what it lacks"),
        place=REPORTS,
        command=f"legajo reports resume {report}",
    )
