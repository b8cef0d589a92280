// Packs `npm`, the main package, or `runner`, the native binary for this platform. Run by scripts/package.
import { execSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PLATFORMS = ["linux", "darwin", "win32"].flatMap((os) => [`${os}-x64`, `${os}-arm64`]);
const [part, out] = process.argv.slice(2);
const { scripts: _, devDependencies: __, ...main } = JSON.parse(readFileSync("package.json", "utf8"));
// npm refuses provenance unless this names the repository that the package was built in.
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: slug } = process.env;
const repository = slug && { type: "git", url: `git+${server}/${slug}.git` };
const stage = join(out, "stage");
rmSync(stage, { recursive: true, force: true });

let manifest;
if (part === "npm") {
  execSync("npm run --silent prepare", { stdio: "inherit" });
  for (const path of [...main.files, "README.md"])
    cpSync(path, join(stage, path), { recursive: true, filter: (from) => !from.endsWith("__pycache__") });
  // These are added here because `npm ci` refuses a dependency that the registry does not have yet.
  manifest = {
    ...main,
    optionalDependencies: Object.fromEntries(PLATFORMS.map((name) => [`${main.name}-${name}`, main.version])),
  };
} else {
  const { platform, arch } = process;
  const binary = platform === "win32" ? "ponytail.exe" : "ponytail";
  cpSync(join("target/release", binary), join(stage, "bin", binary));
  const description = `The native runner of ${main.name} for ${platform} on ${arch}`;
  manifest = {
    name: `${main.name}-${platform}-${arch}`,
    version: main.version,
    description,
    license: main.license,
    os: [platform],
    cpu: [arch],
  };
}
cpSync("LICENSE", join(stage, "LICENSE"));
writeFileSync(join(stage, "package.json"), `${JSON.stringify({ ...manifest, repository }, null, 2)}\n`);
execSync("npm pack --silent --pack-destination ..", { cwd: stage });
rmSync(stage, { recursive: true });
