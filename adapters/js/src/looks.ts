// The looks of wit/observe.wit: read-only, bounded, and only at transcripts and instructions.
import * as fs from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import type { observe } from "./component.js";
import { attempt, withFile } from "./roots.js";

const MOST_READ = 8 << 20;
const MOST_ENTRIES = 50_000;
const ENDING = ".jsonl";

export function sight(look: observe.Look): observe.Sight {
  const { path, span, search } = look;
  if (!isAbsolute(path)) return { look };
  return {
    look,
    lines: span && attempt(() => lines(path, span)),
    listing: search && { files: find(path, search, search.depth, { entries: MOST_ENTRIES }), now: BigInt(Date.now()) },
  };
}

function lines(path: string, span: observe.Span): observe.Lines | undefined {
  const stat = fs.statSync(path);
  const isAllowed = path.endsWith(ENDING) || ["AGENTS.md", "copilot-instructions.md"].includes(basename(path));
  // Opening a named pipe would wait for ever.
  if (!isAllowed || !stat.isFile()) return undefined;
  const end = Math.min(Number(span.end ?? stat.size), stat.size);
  const start = Math.min(Math.max(Number(span.start), end - Math.min(span.most, MOST_READ)), end);
  // The byte before says whether a line starts here.
  const from = Math.max(start - 1, 0);
  const buffer = Buffer.alloc(end - from);
  const bytes = buffer.subarray(
    0,
    withFile(fs.openSync(path, "r"), (fd) => fs.readSync(fd, buffer, { position: from })),
  );
  const [first, last] = [start === 0 ? 0 : bytes.indexOf(10) + 1, bytes.lastIndexOf(10) + 1];
  return {
    text: bytes.toString("utf8", first, last),
    start: BigInt(from + first),
    end: BigInt(from + last),
    size: BigInt(stat.size),
  };
}

function find(folder: string, search: observe.Search, depth: number, left: { entries: number }): [string, bigint][] {
  const entries = attempt(() => fs.readdirSync(folder, { withFileTypes: true }).slice(0, left.entries)) ?? [];
  left.entries -= entries.length;
  entries.sort((one, other) => (one.name < other.name ? 1 : -1));
  return entries.flatMap((entry): [string, bigint][] => {
    const path = join(folder, entry.name);
    if (depth > 0) return entry.isDirectory() ? find(path, search, depth - 1, left) : [];
    if (!entry.isFile() || !path.endsWith(search.ending) || !path.endsWith(ENDING)) return [];
    return [[path, attempt(() => fs.statSync(path, { bigint: true }).mtimeMs) ?? 0n]];
  });
}
