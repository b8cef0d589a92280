"""The looks of wit/observe.wit: read-only, bounded, and only at transcripts and instructions."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress

from ._values import Lines, Listing, Look, Search, Sight, Span

MOST_READ = 8 << 20
MOST_ENTRIES = 50_000
ENDING = ".jsonl"


def sight(look: Look) -> Sight:
    with suppress(OSError, ValueError):
        if look.span and os.path.isabs(look.path):
            return Sight(look, lines=_lines(look.path, look.span))
        if look.search and os.path.isabs(look.path):
            files = tuple(_find(look.path, look.search, look.search.depth, iter(range(MOST_ENTRIES))))
            return Sight(look, listing=Listing(files, time.time_ns() // 1_000_000))
    return Sight(look)


def _lines(path: str, span: Span) -> Lines | None:
    is_allowed = path.endswith(ENDING) or os.path.basename(path) in ("AGENTS.md", "copilot-instructions.md")
    # Opening a named pipe would wait for ever.
    if not is_allowed or not os.path.isfile(path):
        return None
    size = os.path.getsize(path)
    end = size if span.end is None else min(span.end, size)
    start = min(max(span.start, end - min(span.most, MOST_READ)), end)
    # The byte before says whether a line starts here.
    origin = max(start - 1, 0)
    with open(path, "rb") as file:
        file.seek(origin)
        data = file.read(end - origin)
    first, last = data.find(b"\n") + 1 if start else 0, data.rfind(b"\n") + 1
    return Lines(data[first:last].decode(errors="replace"), origin + first, origin + last, size)


def _find(folder: str, search: Search, depth: int, allowance: Iterator[int]) -> Iterator[tuple[str, int]]:
    with suppress(OSError), os.scandir(folder) as listing:
        entries = [entry for entry, _ in zip(listing, allowance, strict=False)]
        for entry in sorted(entries, key=lambda entry: entry.name, reverse=True):
            is_wanted = entry.name.endswith(search.ending) and entry.name.endswith(ENDING)
            if depth and entry.is_dir(follow_symlinks=False):
                yield from _find(entry.path, search, depth - 1, allowance)
            elif not depth and is_wanted and entry.is_file(follow_symlinks=False):
                yield entry.path, entry.stat().st_mtime_ns // 1_000_000
