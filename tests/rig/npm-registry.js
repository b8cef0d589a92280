// An npm registry on loopback that has the packages in target/packages and no others.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { PACKAGES, RUNNER, VERSION } from "./tools.js";

export const tarball = (name = "ponytail-wasm") => join(PACKAGES, `${name}-${VERSION}.tgz`);

/** Unpacks the npm package in a home, and returns its folder. */
export function unpack(home) {
  mkdirSync(home.at("ponytail-wasm"));
  execFileSync("tar", ["xzf", tarball(), "--strip-components=1", "-C", home.at("ponytail-wasm")]);
  return home.at("ponytail-wasm");
}

/** `ponytail install`, from a package that is then deleted. */
export async function installFromPackage(home, name, ...flags) {
  const { stdout } = await home.run(RUNNER, ["install", name, "--from", unpack(home), ...flags]);
  rmSync(home.at("ponytail-wasm"), { recursive: true });
  return stdout;
}

/** Points a home's package managers at a new registry. */
export async function useRegistry(t, home) {
  const server = createServer((request, response) => {
    const name = basename(request.url, ".tgz");
    if (!existsSync(tarball(name))) return response.writeHead(404).end("{}");
    const bytes = readFileSync(tarball(name));
    if (request.url.endsWith(".tgz")) return response.end(bytes);
    const manifest = JSON.parse(execFileSync("tar", ["xzOf", tarball(name), "package/package.json"]));
    const dist = {
      tarball: `${url}${name}.tgz`,
      integrity: `sha512-${createHash("sha512").update(bytes).digest("base64")}`,
    };
    response.writeHead(200, { "content-type": "application/json" });
    response.end(
      JSON.stringify({ name, "dist-tags": { latest: VERSION }, versions: { [VERSION]: { ...manifest, dist } } }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  Object.assign(home.env, { npm_config_registry: url, npm_config_audit: "false", npm_config_update_notifier: "false" });
}
