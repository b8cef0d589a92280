// The four folders that the component may name files in, and what it may do in each.
import * as fs from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";
import type { files } from "./component.js";

export type Environment = Record<string, string | undefined>;

const MOST_READ = 256 * 1024 + 1;
const MOST_PROJECTS = 8;
const NO_FOLDER = "its folder is unknown; is HOME set?";
const windows = process.platform === "win32";

export const isPlain = (name: string): boolean => /^(?!\.+$)[\w.-]{1,200}$/.test(name);
export const reason = (error: unknown): string => (error instanceof Error ? error.message : String(error));
const ageDays = (stat: fs.Stats): number => Math.trunc((Date.now() - stat.mtimeMs) / 86_400_000);
export const homeOf = (env: Environment): string | undefined => env[windows ? "USERPROFILE" : "HOME"] || undefined;

interface Project {
  /** The folder above it has no links in its path, so that we can tell whether a link leaves. */
  folder: string;
  /** It is above the session's folder, where the user has not chosen to work. */
  isAbove: boolean;
}

export class Roots {
  #projects: Project[] | undefined;

  constructor(
    private readonly env: Environment,
    private readonly cwd: string,
    private readonly harness?: string,
  ) {}

  #find(root: files.Root): string | undefined {
    const { env } = this;
    const home = homeOf(env);
    const ours = (xdg = "", path: string, onWindows?: string) => {
      const base = isAbsolute(xdg) ? xdg : (windows && onWindows) || (home && join(home, path));
      return base && join(base, "ponytail");
    };
    if (root === "config") return ours(env.XDG_CONFIG_HOME, ".config", env.APPDATA);
    if (root === "state") return ours(env.XDG_STATE_HOME, ".local/state", env.LOCALAPPDATA);
    return root === "harness" ? this.harness : undefined;
  }

  /** Throws on a request that no honest component makes. */
  #path({ root, name }: files.Location, writing: boolean): string | undefined {
    const inHarness = name.startsWith(".ponytail-") || (!writing && name === "settings.json");
    if (!isPlain(name) || (root === "project" && writing) || (root === "harness" && !inHarness)) {
      throw new Error(`the component may not use ${JSON.stringify(name)} in ${root}`);
    }
    const folder = this.#find(root);
    return folder ? join(folder, name) : undefined;
  }

  /** One file or, in the project root, one for each `.ponytail`. */
  read(location: files.Location, start = "."): files.File[] {
    const path = this.#path(location, false);
    // The working folder may have been deleted.
    if (location.root === "project") this.#projects ??= attempt(() => findProjects(resolve(this.cwd, start))) ?? [];
    const projects = location.root === "project" ? (this.#projects ?? []) : [];
    return projects.length > 0
      ? projects.map((it) => readFile(location, join(it.folder, location.name), it))
      : [readFile(location, path)];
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

function findProjects(start: string): Project[] {
  const projects: Project[] = [];
  for (let folder = start; projects.length < MOST_PROJECTS; folder = dirname(folder)) {
    if (fs.existsSync(join(folder, ".ponytail", sep))) {
      projects.push({ folder: join(fs.realpathSync.native(folder), ".ponytail"), isAbove: folder !== start });
    }
    if (fs.existsSync(join(folder, ".git")) || dirname(folder) === folder) break;
  }
  return projects;
}

function readFile(location: files.Location, path: string | undefined, project?: Project): files.File {
  const file = (contents: files.Contents, ageDays = 0) => ({
    location,
    path: path ?? location.name,
    contents,
    ageDays,
  });
  if (!path) return file(location.root === "harness" ? { tag: "unreadable", val: NO_FOLDER } : { tag: "absent" });
  try {
    const stat = fs.statSync(path, { throwIfNoEntry: false });
    if (!stat) return file({ tag: "absent" });
    // Opening a named pipe would wait for ever.
    if (!stat.isFile()) throw new Error("it is not a regular file");
    const isAnothers = ({ uid }: fs.Stats) => uid !== (process.geteuid?.() ?? uid);
    if (project?.isAbove && [stat, fs.lstatSync(project.folder)].some(isAnothers))
      throw new Error("another user owns it, so it is ignored");
    if (project && !fs.realpathSync.native(path).startsWith(project.folder + sep))
      throw new Error("it is a link that leaves .ponytail");
    const bytes = Buffer.alloc(Math.min(stat.size + 4096, MOST_READ));
    const length = withFile(fs.openSync(path, "r"), (fd) => fs.readSync(fd, bytes));
    // A time in the future is from a clock that was wrong. Counting it as old gets the file written again.
    return file({ tag: "bytes", val: bytes.subarray(0, length) }, Math.abs(ageDays(stat)));
  } catch (error) {
    return file(
      (error as NodeJS.ErrnoException).code === "ENOTDIR"
        ? { tag: "absent" }
        : { tag: "unreadable", val: reason(error) },
    );
  }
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

export function withFile<T>(fd: number, work: (fd: number) => T): T {
  try {
    return work(fd);
  } finally {
    fs.closeSync(fd);
  }
}

export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
