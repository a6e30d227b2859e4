"""Choosing and testing a model: the app's first screen, and the Model tab of Settings."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace

import htpy as h
import streamlit as st

from tools.models.catalogue import OLLAMA_EXAMPLE, is_listed
from tools.models.choice import ModelChoice, ModelSettings, Tested
from tools.models.failures import ModelError
from tools.models.probe import SUBJECTS, Probe
from tools.models.providers import PROVIDERS, Provider
from tools.models.setup import STAYS_HERE, nowhere_to_keep, what_a_model_adds, what_leaves
from tools.stopping import Stopped
from ui.app import jobs, safe
from ui.app.components.html_pieces import badge, heading, notice, quiet, table
from ui.app.settings import sections
from ui.app.visit import done, explained, language, legajo, t, told
from ui.app.wording import number

PROBES, DOWNLOADS = "model-probes", "model-downloads"


@dataclass
class ModelDownload:
    name: str
    stop: threading.Event = field(default_factory=threading.Event)
    done: int = 0
    total: int = 0


def first_screen() -> None:
    heading(
        t("Choose a language model"),
        t("It reads your files and writes the answers. You can change it at any time in Settings."),
    )
    _choose(None)


def tab() -> None:
    configuration = legajo().configuration
    if current := configuration.model():
        now = t("In use: {name}, at {address}.", name=current.name, address=current.address)
        safe.show(notice(now, "plain"))
    else:
        safe.show(
            notice(
                t("No model is set, and nothing is sent to one."),
                "plain",
            )
        )
    if variables := ", ".join(configuration.overrides().values()):
        safe.show(
            notice(t("The environment overrides what you choose here: {variables}.", variables=variables))
        )
    _choose(current)
    if current:
        with st.expander(t("Advanced settings")):
            sections.edit(ModelSettings, keep=("provider", "name", "base_url"))


def _choose(current: ModelChoice | None) -> None:
    titles = {provider.id: provider.title for provider in PROVIDERS.values()} | {
        "other": t("Another endpoint"),
        "none": t("None"),
    }
    chosen = st.pills(
        t("Provider"),
        [*titles],
        default=current and current.provider.id,
        format_func=titles.__getitem__,
        key=f"model-provider-{current and current.provider.id}",
    )
    if chosen is None:
        where = t(
            "A hosted model usually answers best, and is sent your files. With Ollama they stay on your"
            " machine."
        )
        safe.show(quiet(what_a_model_adds(language())), quiet(where))
    elif chosen == "none":
        safe.show(notice(what_a_model_adds(language()), "plain"))
        if st.button(t("Go on without a model"), type="primary"):
            legajo().configuration.use_no_model()
            done()
    else:
        provider = PROVIDERS[chosen]  # type: ignore[index]
        with explained():
            _fill_in(provider, current if current and current.provider == provider else None)


def _fill_in(provider: Provider, current: ModelChoice | None) -> None:
    propose = legajo().configuration.propose_model
    url = current.url if current else provider.url or ""
    if provider.id in ("azure", "ollama", "other") or url != provider.url:
        label, key = t("Address"), f"model-address-{provider.id}-{url}"
        url = st.text_input(label, url, placeholder=provider.example, key=key)
    if not url.strip():
        if provider.id == "other":
            kinds = "vLLM, llama.cpp, LM Studio, OpenRouter…"
            safe.show(quiet(t("Any that is OpenAI-compatible: {kinds}", kinds=kinds)))
        return
    disclosure = st.container()
    choice = propose(provider.id, url=url)
    key, name = _key(choice), ""
    choice = propose(provider.id, url=url, key=key)
    if ready := bool(choice.key.value or not provider.keys_at):
        name = _name(choice, current.name if current and current.url == choice.url else "")
        choice = propose(provider.id, name, url, key)
    with disclosure:
        leaving = what_leaves(choice)
        safe.show(notice(told(leaving)) if leaving else notice(told(STAYS_HERE), "plain"))
    if ready:
        _test_and_use(choice)
    elif legajo().configuration.place_for_keys():
        # The button does nothing but take the focus from the key's box, which makes Streamlit send the key.
        st.button(t("Continue"), type="primary")


def _key(choice: ModelChoice) -> str:
    provider, place = choice.provider, legajo().configuration.place_for_keys()
    if variable := choice.key.variable:
        safe.show(quiet(t("The key comes from {variable}.", variable=variable)))
        return ""
    if provider.id == "ollama" and choice.is_local:
        return ""
    if place is None:
        why = told(nowhere_to_keep(provider).text)
        safe.show(notice(why, "bad") if provider.keys_at else quiet(why))
        return ""
    if choice.key.value:
        hint = t("One is saved")
    elif provider.keys_at:
        hint = t("Get one at {keys_at}", keys_at=provider.keys_at)
    else:
        hint = t("If it needs one")
    # Each address has its own box, so that a key typed for one is never sent to the next.
    box = f"model-key-{choice.url}-{st.session_state.get('models_saved', 0)}"
    key = st.text_input(t("Key"), type="password", placeholder=hint, autocomplete="off", key=box)
    kept = {
        "keyring": t("It is kept in the system's keyring, and sent only to this address."),
        "workspace": t("It is kept encrypted, and sent only to this address."),
    }
    safe.show(quiet(kept[place]))
    return key


def _name(choice: ModelChoice, saved: str) -> str:
    names, failure = _listed(choice)
    label = t("Deployment") if choice.provider.id == "azure" else t("Model")
    downloads = [job.state for job in jobs.jobs(DOWNLOADS)]
    wanted = next((one.name for one in downloads if is_listed(one.name, names)), saved)
    key = f"model-name-{choice.url}-{wanted}"
    if names:
        wanted = f"{wanted}:latest" if f"{wanted}:latest" in names else wanted
        options = [*dict.fromkeys(filter(None, [wanted, *names]))]
        name = st.selectbox(
            label,
            options,
            0 if wanted or len(options) == 1 else None,
            accept_new_options=True,
            placeholder=t("Choose one, or type its name"),
            key=f"{key}-listed",
        )
    elif choice.provider.id == "ollama" and not failure:
        name = None
    else:
        name = st.text_input(label, wanted, key=key)
    if failure:
        safe.show(notice(told(failure.text), "bad"))
        st.button(t("Look again"), on_click=_forget_listed, size="small")
    elif choice.provider.id == "ollama":
        _offer_download(choice, bool(names))
    return name or ""


def _listed(choice: ModelChoice) -> tuple[list[str], ModelError | None]:
    """The provider's models, or the failure. Cached until the address or key changes, or a download ends."""
    asked = (choice.url, choice.key, [job for job in jobs.jobs(DOWNLOADS) if not job.running])
    if st.session_state.get("models_listed", (None,))[0] != asked:
        try:
            with st.spinner(t("Looking for its models…")):
                st.session_state.models_listed = asked, (legajo().configuration.list_models(choice), None)
        except ModelError as error:
            st.session_state.models_listed = asked, ([], error)
    found: tuple[list[str], ModelError | None] = st.session_state.models_listed[1]
    return found


def _forget_listed() -> None:
    st.session_state.pop("models_listed", None)


def _offer_download(choice: ModelChoice, has_models: bool) -> None:
    job = next(iter(jobs.jobs(DOWNLOADS)), None)
    if job and job.running:
        _downloading(job)
        return
    title = t("Download another model") if has_models else t("Download a model")
    failure = told(job.error) if job and job.error else None
    with st.expander(title, expanded=not has_models or bool(failure)):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            label = t("Name in Ollama's library")
            name = st.text_input(label, OLLAMA_EXAMPLE, key="model-download").strip()
            pressed = st.button(t("Download"), icon=":material/download:", disabled=not name)
        size = t("A model takes several GB.")
        safe.show(quiet(size, safe.link("https://ollama.com/library")), failure and notice(failure, "bad"))
    if pressed:
        _download(replace(choice, name=name))
        st.rerun()


def _download(choice: ModelChoice) -> None:
    configuration, download = legajo().configuration, ModelDownload(choice.name)

    def progress(done: int, total: int) -> None:
        download.done, download.total = done, total

    def work() -> None:
        with suppress(Stopped):
            configuration.pull_model(choice, progress, download.stop)

    jobs.start(DOWNLOADS, download, work)


@st.fragment(run_every=0.5)
def _downloading(job: jobs.Job[ModelDownload]) -> None:
    if not job.running:
        st.rerun()
    name, total = job.state.name, job.state.total
    so_far, whole = number(job.state.done / 1e9, 1), number(total / 1e9, 1)
    doing = t("Downloading {name}: {so_far} of {whole} GB", name=name, so_far=so_far, whole=whole)
    st.progress(min(job.state.done / total, 1.0) if total else 0.0, safe.label(doing))
    st.button(t("Cancel"), on_click=job.state.stop.set, size="small", key="cancel-download")


def _test_and_use(choice: ModelChoice) -> None:
    configuration, probes = legajo().configuration, jobs.jobs(PROBES)
    # Findings count only for the very address, key and model that were tested.
    job = next(
        (one for one in probes if _same(one.state.choice, choice) and not one.state.stop.is_set()), None
    )
    if job and job.running:
        _testing(job)
        return
    passed = bool(job and job.state.passed)
    with st.container(horizontal=True, vertical_alignment="center"):
        use = passed and st.button(t("Use this model"), type="primary")
        test = st.button(
            t("Test the connection"),
            type="secondary" if passed else "primary",
            key="test-model",
            disabled=choice.provider.id == "ollama" and not choice.name,
        )
        if not job:
            safe.show(quiet(t("The test sends nothing of yours.")))
    if job:
        safe.show(_findings(job.state), job.error and notice(told(job.error), "bad"))
    if use and job:
        configuration.use_model(job.state.choice)
        probes.clear()
        jobs.jobs(DOWNLOADS)[:] = [one for one in jobs.jobs(DOWNLOADS) if one.running]
        st.session_state.models_saved = st.session_state.get("models_saved", 0) + 1
        done(t("{name} now answers.", name=choice.name))
    if test:
        for other in probes:
            other.state.stop.set()
        probe = configuration.probe(choice)

        def work() -> None:
            with suppress(Stopped):
                probe.run()

        jobs.start(PROBES, probe, work)
        st.rerun()


def _same(one: ModelChoice, other: ModelChoice) -> bool:
    return replace(one, tested=Tested()) == replace(other, tested=Tested())


@st.fragment(run_every=0.5)
def _testing(job: jobs.Job[Probe]) -> None:
    if not job.running:
        st.rerun()
    waiting = _subject(SUBJECTS[min(len(job.state.findings), len(SUBJECTS) - 1)]).lower()
    safe.show(
        bool(job.state.findings) and _findings(job.state),
        h.div(".working")[t("Testing: {waiting}…", waiting=waiting)],
    )
    st.button(t("Cancel"), on_click=job.state.stop.set, size="small", key="cancel-test")


def _findings(probe: Probe) -> h.Element:
    verdicts = {
        "good": badge(t("Fine"), "good"),
        "limited": badge(t("Limited"), "warn"),
        "failed": badge(t("Failed", context="test"), "bad"),
    }
    rows: list[list[h.Node]] = [
        [(h.b[_subject(finding.subject)], quiet(told(finding.detail))), verdicts[finding.verdict]]
        for finding in probe.findings
    ]
    return table([t("Test"), t("Result")], rows)


def _subject(subject: str) -> str:
    return {
        "connection": t("Connection"),
        "context": t("Context"),
        "tools": t("Tools"),
        "pictures": t("Pictures"),
    }[subject]
