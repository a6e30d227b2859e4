"""Channels: each person links their own accounts, and an administrator sets the channels up."""

import datetime as dt
from functools import partial

import htpy as h
import streamlit as st

from legajo.channels import Channel, Code, Link
from tools.channels.setup import TITLES, EmailSetup, Kind, Setup, SlackSetup, TelegramSetup
from ui.app import safe
from ui.app.components.html_pieces import badge, empty, notice, quiet
from ui.app.components.widgets import confirmed
from ui.app.visit import done, explained, legajo, t, told
from ui.app.wording import user_name

WATCH_SECONDS = 2
SUMMARY_TIMES = [f"{dt.time(hour, minute):%H:%M}" for hour in range(24) for minute in (0, 30)]


def draw() -> None:
    admin, listed = legajo().scope.admin, legajo().channels.list()
    if listed:
        safe.show(
            quiet(t("Ask from where you already work, with the same sources, memory and threads as here."))
        )
    else:
        next_step = t("Set one up below.") if admin else t("An administrator can set one up.")
        empty("forum", t("Legajo can answer on Telegram, on Slack and by email"), next_step)
    for channel in listed:
        with st.container(border=True), explained():
            _channel(channel, admin)
    if admin:
        _setups({channel.kind for channel in listed})


def _channel(channel: Channel, admin: bool) -> None:
    state = {
        "running": badge(t("Answering"), "good"),
        "stopped": badge(t("Starting"), "warn"),
        "failing": badge(t("To fix"), "bad"),
    }[channel.state]
    failure = channel.failure and notice(told(channel.failure), "bad")
    safe.show(h.h4[told(TITLES[channel.kind]), " ", state], quiet(channel.name), failure)
    if own := _own_link(channel):
        st.session_state.pop(f"code-{channel.kind}", None)
        _linked(own)
    else:
        _linking(channel.kind)
    if admin:
        _administer(channel, [link for link in channel.links if link != own])
    if channel.state == "stopped" or f"code-{channel.kind}" in st.session_state:
        st.fragment(_redraw_on_change, run_every=WATCH_SECONDS)(channel)


def _redraw_on_change(shown: Channel) -> None:
    if shown not in legajo().channels.list():
        st.rerun()


def _own_link(channel: Channel) -> Link | None:
    return next((link for link in channel.links if link.user == legajo().user and link.in_force), None)


def _linking(kind: Kind) -> None:
    code: Code | None = st.session_state.get(f"code-{kind}")
    if code:
        how = (
            t(
                "Mail this code to {name} from {address}, within {minutes} minutes:",
                name=code.send_to,
                address=legajo().scope.email,
                minutes=code.minutes,
            )
            if kind == "email"
            else t(
                "Send this code to {name} in a direct message, within {minutes} minutes:",
                name=code.send_to,
                minutes=code.minutes,
            )
        )
        safe.show(h.p[how])
        st.code(code.code, language=None, width=280)
    if st.button(
        t("Get another code") if code else t("Link my account"),
        key=f"link-{kind}",
        type="secondary" if code else "primary",
    ):
        st.session_state[f"code-{kind}"] = legajo().channels.code(kind)
        st.rerun()


def _linked(link: Link) -> None:
    channels, kind = legajo().channels, link.channel
    safe.show(notice(t("Your account is linked: {account}", account=link.account), "good"))
    times, off = sorted({"", *SUMMARY_TIMES, link.summary_at or ""}), t("Off", context="summary")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        at = st.selectbox(
            t("Morning summary of your agenda"),
            times,
            times.index(link.summary_at or ""),
            format_func=lambda time: time or off,
            key=f"summary-{kind}-{link.summary_at}",
            help=t(
                "It is sent at this time ({zone}), on the days when your agenda has something.",
                zone=legajo().region.time_zone,
            ),
            width=280,
        )
        if (at or None) != link.summary_at:
            channels.set_summary(kind, at or None)
            done()
        if confirmed(
            t("Unlink"), t("Legajo stops answering this account. Its threads stay."), f"unlink-{kind}"
        ):
            channels.unlink(kind)
            done(t("Unlinked."))


def _administer(channel: Channel, others: list[Link]) -> None:
    kind, channels = channel.kind, legajo().channels
    with st.expander(t("Administer"), key=f"administer-{kind}"), explained():
        for link in others:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                safe.show(
                    h.div[user_name(link.user)], quiet(link.account, not link.in_force and t("Not answered"))
                )
                gone = t("Legajo stops answering this account. Its threads stay.")
                if confirmed(t("Unlink"), gone, f"unlink-{kind}-{link.user}"):
                    channels.unlink(kind, link.user)
                    done(t("Unlinked."))
        _setup_form(kind)
        gone = t("Its credentials are forgotten, and everyone is unlinked. Their threads stay.")
        if confirmed(t("Remove the channel"), gone, f"remove-{kind}"):
            channels.remove(kind)
            done(t("Channel removed."))


def _setups(existing: set[Kind]) -> None:
    for kind, title in TITLES.items():
        if kind not in existing:
            label = t("Set up {channel}", channel=told(title))
            with st.expander(label, icon=":material/add:", key=f"set-up-{kind}"):
                _setup_form(kind)


def _setup_form(kind: Kind) -> None:
    """An `st.form`, so that no secret is kept in the session once its tab is left."""
    with st.form(f"setup-{kind}", border=False):
        setup = _fields(kind)
        safe.show(quiet(t("Answers, with their citations and files, will pass through this service.")))
        if st.form_submit_button(t("Check and save"), type="primary"):
            with explained():
                with st.spinner(t("Checking…")):
                    legajo().channels.add(setup)
                done()


def _fields(kind: Kind) -> Setup:
    secret = partial(st.text_input, value="", type="password", autocomplete="off")
    if kind == "telegram":
        safe.show(quiet(t("In Telegram, send /newbot to @BotFather, and paste the token that it gives.")))
        return TelegramSetup(token=secret(t("Bot token")))
    if kind == "slack":
        safe.show(
            quiet(t("Create a Slack app with Socket Mode, as the manual's page on channels describes."))
        )
        return SlackSetup(
            bot_token=secret(t("Bot token"), placeholder="xoxb-…"),
            app_token=secret(t("App token"), placeholder="xapp-…"),
        )
    safe.show(quiet(t("Use a mailbox that is only Legajo's.")))
    return EmailSetup(
        address=st.text_input(t("Its address"), placeholder="legajo@example.com"),
        imap_url=st.text_input(t("Incoming server (IMAP)"), placeholder="imaps://imap.example.com"),
        smtp_url=st.text_input(t("Outgoing server (SMTP)"), placeholder="smtps://smtp.example.com"),
        password=secret(t("Password")),
    )
