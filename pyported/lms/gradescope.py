"""Gradescope's export: ``submission_<id>/`` folders, named in ``submission_metadata.yml``."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from pyported.errors import InputError
from pyported.files.entries import Entry
from pyported.files.tree import MB
from pyported.lms.model import Download, HandIn, Roster

TITLE = "Gradescope"
METADATA = "submission_metadata.yml"
MAX_METADATA_BYTES = 256 * MB


def collect(entries: Sequence[Entry]) -> Download:
    metadata = next((entry for entry in entries if entry.path == METADATA), None)
    if metadata is None:
        return Download([], entries)
    records = _read_metadata(metadata)
    folders = defaultdict(list, {folder: list[Entry]() for folder in records})
    others = []
    for entry in entries:
        folder, slash, path = entry.path.partition("/")
        if folder in records or (slash and folder.startswith("submission_")):
            folders[folder].append(entry.at(path if slash else folder))
        elif entry is not metadata:
            others.append(entry)
    try:
        hand_ins = [
            hand_in
            for folder, files in folders.items()
            for hand_in in _hand_ins(folder, files, records.get(folder) or {})
        ]
    except (AttributeError, TypeError) as error:
        raise InputError(f"{METADATA} is not laid out as Gradescope writes it") from error
    return Download(hand_ins, others)


def _hand_ins(folder: str, files: list[Entry], record: dict[str, Any]) -> Iterator[HandIn]:
    people = record.get(":submitters") or []
    if not people:
        yield HandIn(folder, folder, [files], doubts=(f"{METADATA} names nobody for it",))
    for person in people:
        keys = tuple(person[key].strip() for key in (":sid", ":email") if person.get(key))
        name = person.get(":name", "").strip()
        yield HandIn(
            keys[0] if keys else name or folder,
            name,
            [files],
            keys=keys,
            submitted=record.get(":created_at", "")[:16],
            remarks=(f"one of a group of {len(people)}, in {folder}",) if people[1:] else (),
        )


def _read_metadata(entry: Entry) -> dict[str, Any]:
    import yaml

    def read(event: yaml.Event, depth: int) -> Any:
        """Scalars stay text, so that 00123 is not octal; old results are dropped as they pass."""
        if isinstance(event, yaml.ScalarEvent):
            null = not event.style and event.value in ("~", "null")
            anchors[event.anchor] = value = "" if null else event.value
            return value
        if isinstance(event, yaml.AliasEvent):
            return anchors.get(event.anchor, "")
        items = []
        while not isinstance(item := next(events), yaml.CollectionEndEvent):
            items.append(read(item, depth + 1))
        if isinstance(event, yaml.SequenceStartEvent):
            return items
        pairs = zip(items[::2], items[1::2], strict=True)
        return {k: v for k, v in pairs if depth != 1 or k in (":submitters", ":created_at")}

    if entry.size > MAX_METADATA_BYTES:
        raise InputError(f"{METADATA} is past the limit of {MAX_METADATA_BYTES // MB} MB")
    anchors: dict[str | None, str] = {}
    events = yaml.parse(entry.read(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    try:
        start = next((e for e in events if isinstance(e, yaml.MappingStartEvent)), None)
        return dict(read(start, 0)) if start else {}
    except (yaml.YAMLError, RecursionError, TypeError) as error:
        raise InputError(f"{METADATA} cannot be read: {error}") from error


def roster(header: list[str], rows: list[list[str]]) -> Roster | None:
    """Gradescope imports no grades."""
    return None
