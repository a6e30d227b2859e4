"""Restoring connectors: none that was removed comes back, and none erases or revives a source."""

from dataclasses import replace

from sqlalchemy import delete, select, true

from tools.backups.merge import Merge
from tools.backups.passwords import secret_section
from tools.connectors.connector import secret_name
from tools.connectors.folders import record
from tools.storage.tables.connectors import connectors
from tools.storage.tables.sources import sources
from tools.storage.tables.workspace import preferences


def keep_connectors(merge: Merge) -> None:
    """Call it after the sources and the secrets are settled."""
    saved, present = merge.both(connectors)
    removed = saved.keys() & merge.history.removed("remove connector").keys()
    for connector in sorted(removed | (present.keys() - saved.keys())):
        merge.saved.execute(delete(connectors).filter_by(id=connector))
        merge.saved.execute(delete(preferences).filter_by(section=secret_section(secret_name(connector))))
        if connector in removed:
            merge.hold("connector", connector, f"{_called(saved[connector])} stays removed.")
        else:
            merge.notices.append(f"{_called(present[connector])} is not in the backup. Connect it again.")
    for connector, old in saved.items():
        if connector in removed:
            continue
        is_paused = old["paused"] or present.get(connector, old)["paused"]
        # A run that was under way, then or now, must not go on in the restored workspace.
        afresh = {"holder": None, "leased_until": 0, "due_at": 0}
        merge.put(connectors, old | afresh | {"prune": False, "paused": is_paused})
        if old["prune"]:
            remedy = f"`legajo connectors set {connector} --prune` turns it on"
            what = f"{_called(old)} no longer prunes, so that it erases nothing that was restored: {remedy}."
            merge.hold("connector", connector, what)
        if is_paused and not old["paused"]:
            merge.hold("connector", connector, f"{_called(old)} stays paused.")
        if connector in present and old["kind"] == "folder":
            _keep_files_out(merge, connector)


def _keep_files_out(merge: Merge, connector: str) -> None:
    """Keep what users have removed or moved since, as the next sync reads the files that the backup lacks."""
    restored = set(merge.saved.scalars(select(sources.c.id)))
    saved, present = (record.files(db, connector, true()).values() for db in (merge.saved, merge.present))
    removed = {link.source for file in present for link in file.links if link.is_removed}
    kept = {}
    for file in saved:
        # What was pruned, or added again by hand, is erased in the backup too. No user wants it kept out.
        if (links := [one for one in file.links if one.collection or one.source in removed]) != file.links:
            kept[file.origin] = replace(file, links=links, stamp=None, digest=None)
    for file in present:
        later = [link for link in file.links if link.source not in restored and link.state != "pruned"]
        if (homes := {link.collection for link in later}) <= {file.collection}:
            continue
        home, *others = homes
        if later == file.links and home and not others and not home.startswith("~"):
            kept[file.origin] = record.File(file.origin, home)
        else:
            links = [one for one in file.links if one not in later or one.collection != file.collection]
            is_whole = links == later == file.links
            kept[file.origin] = file if is_whole else replace(file, links=links, stamp=None, digest=None)
    record.save(merge.saved, connector, list(kept.values()))


def _called(row: dict[str, object]) -> str:
    """A mailbox's name is its owner's alone."""
    return f"The connector {row['name']}" if row["kind"] == "folder" else f"A mailbox of {row['owner']}"
