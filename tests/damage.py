"""Seeded damage to small valid files."""

import io
import json
import random
import re
import zipfile

from tests.lms.archives import zipped

PIECES = [bytes([byte]) for byte in b"\0\xff\"',;\n\\([{<_/-"] + [b"", "\u00b2".encode()]
WORDS = [b"0", b"-1", b"1e999", b"9" * 5000, b"None", b"[]", b"x"]
VALUES = [None, True, -1, 1.5, "", "\ud800", [], [1], {}]


def damaged(data, rng):
    """With a few bytes or a word replaced."""
    if rng.random() < 0.5:
        start, end = rng.choice(list(re.finditer(rb"\w+", data))).span()
        return data[:start] + rng.choice(WORDS) + data[end:]
    start = rng.randrange(len(data))
    return data[:start] + rng.choice(PIECES) + data[start + rng.choice([0, 1, 9]) :]


def damaged_json(data, rng):
    """Still JSON, with another value in one place."""
    document = json.loads(data)
    containers, places = [document], []
    for container in containers:
        for key in container if isinstance(container, dict) else range(len(container)):
            places.append((container, key))
            if isinstance(container[key], dict | list):
                containers.append(container[key])
    container, key = rng.choice(places)
    container[key] = rng.choice(VALUES)
    return json.dumps(document).encode()


def damaged_member(data, rng):
    """Still a zip, with one member's name or contents damaged."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(list(files))
    if rng.random() < 0.3:
        files[damaged(name.encode(), rng).decode(errors="replace")] = files.pop(name)
    else:
        files[name] = damaged(files[name] or b"empty", rng)
    return zipped(files)


def variants(data, count, *ways):
    rng = random.Random(0)
    return [rng.choice([damaged, *ways])(data, rng) for _ in range(count)]
