// The four folders that the component may name files in, and what it may do in each.
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import type { files } from "./component.js";

export type Environment = Record<string, string | undefined>;

const MOST_READ = 256 * 1024 + 1;
const NO_FOLDER = "its folder is unknown; is HOME set?";
const windows = process.platform === "win32";

export const isPlain = (name: string): boolean => /^(?!\.+$)[\w.-]{1,200}$/.test(name);
export const reason = (error: unknown): string => (error instanceof Error ? error.message : String(error));
const ageDays = (stat: fs.Stats): number => Math.max(0, Math.floor((Date.now() - stat.mtimeMs) / 86_400_000));

export class Roots {
  readonly #found = new Map<files.Root, string | undefined>();

  constructor(
    private readonly env: Environment,
    private readonly cwd: string,
    private readonly harness: string,
  ) {}

  #find(root: files.Root, start = "."): string | undefined {
    const { env } = this;
    const home = env[windows ? "USERPROFILE" : "HOME"];
    const inHome = (path: string) => (home ? join(home, path) : undefined);
    const ours = (xdg = "", path: string, onWindows?: string) => {
      const base = isAbsolute(xdg) ? xdg : (windows && onWindows) || inHome(path);
      return base && join(base, "ponytail");
    };
    if (root === "config") return ours(env.XDG_CONFIG_HOME, ".config", env.APPDATA);
    if (root === "state") return ours(env.XDG_STATE_HOME, ".local/state", env.LOCALAPPDATA);
    if (root === "project") return findProject(resolve(this.cwd, start));
    return new Map([
      ["claude", env.CLAUDE_CONFIG_DIR || inHome(".claude")],
      ["codex", env.PLUGIN_DATA],
      ["copilot", env.COPILOT_PLUGIN_DATA],
      ["qoder", inHome(".qoder")],
    ]).get(this.harness);
  }

  /** Throws on a request that no honest component makes. */
  #path({ root, name }: files.Location, writing: boolean, start?: string): string | undefined {
    const inHarness = name.startsWith(".ponytail-") || (!writing && name === "settings.json");
    if (!isPlain(name) || (root === "project" && writing) || (root === "harness" && !inHarness)) {
      throw new Error(`the component may not use ${JSON.stringify(name)} in ${root}`);
    }
    if (!this.#found.has(root)) this.#found.set(root, this.#find(root, start));
    const folder = this.#found.get(root);
    return folder ? join(folder, name) : undefined;
  }

  read(location: files.Location, start?: string): files.File {
    const path = this.#path(location, false, start);
    const file = (contents: files.Contents, age = 0) => ({
      location,
      path: path ?? location.name,
      contents,
      ageDays: age,
    });
    if (!path) return file(location.root === "harness" ? { tag: "unreadable", val: NO_FOLDER } : { tag: "absent" });
    try {
      const stat = fs.statSync(path, { throwIfNoEntry: false });
      if (!stat) return file({ tag: "absent" });
      // Opening a named pipe would wait for ever.
      if (!stat.isFile()) throw new Error("it is not a regular file");
      if (location.root === "project" && !fs.realpathSync.native(path).startsWith(dirname(path) + sep)) {
        throw new Error("it is a link that leaves .ponytail");
      }
      const bytes = Buffer.alloc(Math.min(stat.size + 4096, MOST_READ));
      const length = withFile(fs.openSync(path, "r"), (fd) => fs.readSync(fd, bytes));
      return file({ tag: "bytes", val: bytes.subarray(0, length) }, ageDays(stat));
    } catch (error) {
      return file(
        (error as NodeJS.ErrnoException).code === "ENOTDIR"
          ? { tag: "absent" }
          : { tag: "unreadable", val: reason(error) },
      );
    }
  }

  /** Returns why the write failed, if it did. */
  write({ location, text }: files.Write): string | undefined {
    const path = this.#path(location, true);
    try {
      if (!path) return NO_FOLDER;
      if (text === undefined) fs.rmSync(path, { force: true });
      else replace(path, text, location.root === "config");
    } catch (error) {
      return reason(error);
    }
  }

  prune({ suffix, days }: files.Prune): void {
    const folder = this.#find("state") ?? "";
    for (const name of attempt(() => fs.readdirSync(folder)) ?? []) {
      const path = join(folder, name);
      if (name.endsWith(suffix)) attempt(() => ageDays(fs.lstatSync(path)) >= days && fs.unlinkSync(path));
    }
  }
}

function findProject(folder: string): string | undefined {
  if (fs.existsSync(join(folder, ".ponytail", sep))) return join(fs.realpathSync.native(folder), ".ponytail");
  return fs.existsSync(join(folder, ".git")) || dirname(folder) === folder ? undefined : findProject(dirname(folder));
}

/** A precious file is the user's: it keeps its links and permissions, and outlives a power cut. */
function replace(link: string, text: string, precious: boolean): void {
  const path = precious ? linkTarget(link) : link;
  const old = precious ? fs.statSync(path, { throwIfNoEntry: false }) : undefined;
  if (old && !(old.mode & 0o222)) throw new Error("the file is read-only");
  const temporary = join(dirname(path), `.${Math.random().toString(36).slice(2)}${basename(path)}`);
  fs.mkdirSync(dirname(path), { recursive: true });
  try {
    withFile(fs.openSync(temporary, "wx"), (fd) => {
      if (old) fs.fchmodSync(fd, old.mode);
      fs.writeFileSync(fd, text);
      if (precious) fs.fsyncSync(fd);
    });
    fs.renameSync(temporary, path);
  } catch (error) {
    attempt(() => fs.unlinkSync(temporary));
    throw error;
  }
}

/** Unlike `realpath`, this follows a link to a file that does not exist yet. */
function linkTarget(path: string, hopsLeft = 40): string {
  const next = hopsLeft && attempt(() => fs.readlinkSync(path));
  return next ? linkTarget(resolve(fs.realpathSync(dirname(path)), next), hopsLeft - 1) : path;
}

function withFile<T>(fd: number, work: (fd: number) => T): T {
  try {
    return work(fd);
  } finally {
    fs.closeSync(fd);
  }
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
