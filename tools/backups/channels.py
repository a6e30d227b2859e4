"""Restoring channels: none that was removed comes back, and neither does an account that was unlinked."""

from sqlalchemy import delete

from tools.backups.merge import Merge
from tools.backups.passwords import secret_section
from tools.channels.links import subject
from tools.channels.setup import secret_name
from tools.storage.tables.channels import channel_links as links
from tools.storage.tables.channels import channels


def keep_channels(merge: Merge) -> None:
    """The workspace's channels and links stay. The backup adds only those that were never removed."""
    saved_links, present_links = merge.both(links)
    for key, old in saved_links.items():
        channel, user = old["channel"], old["user"]
        if key not in present_links and merge.history.touched(subject(channel, user)):
            merge.saved.execute(delete(links).filter_by(id=key))
            merge.hold("link", subject(channel, user), f"The {channel} account of {user} stays unlinked.")

    saved, present = merge.both(channels)
    removed = merge.history.removed("remove channel")
    for kind in sorted(saved.keys() | present.keys()):
        if kind in present:
            merge.put(channels, present[kind])
        elif kind in removed:
            merge.saved.execute(delete(channels).filter_by(kind=kind))
            merge.hold("channel", kind, f"The {kind} channel stays removed.")
        else:
            merge.put(channels, saved[kind] | {"holder": None, "leased_until": 0})
            continue
        merge.keep_preference(secret_section(secret_name(kind)))

    for now in present_links.values():
        either = (links.c.user == now["user"]) | (links.c.account == now["account"])
        merge.saved.execute(delete(links).where(links.c.channel == now["channel"], either))
        merge.put(links, now)
