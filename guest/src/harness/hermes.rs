//! Hermes Agent. A small plugin in its folder loads our package from the data folder.

use super::manifest::{ABOUT, VERSION};
use super::*;
use crate::files::Result;
use crate::text::path;
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::{Value, json};

pub const HARNESS: Harness = Harness {
    name: "hermes",
    title: "Hermes",
    command: "hermes",
    profile: ("HERMES_HOME", ".hermes"),
    hooks: None,
    plugin: Plugin {
        files: Files::PythonPackage,
        add: &[Step::Do(add_wasmtime), Step::Do(|site| add_loader(site, &site.profile)), Step::Do(enable)],
        remove: &[Step::Do(remove)],
        list,
        remove_other: Some(Step::Run("plugins remove ponytail")),
        obstacles: |site| {
            Vec::from_iter(loads(site).err().map(|why| Problem::new(why, "Run `ponytail install hermes`.")))
        },
        ..opencode::PLUGIN
    },
    live: Live::traceless(live, &["AGENTS.md"]),
};

const LOADER: &str = "plugins/ponytail";
const CONFIG: &str = "config.yaml";
const WASMTIME: &str = "wasmtime>=51,<52";
const ENABLED: &str = "plugins:\n  enabled:\n  - ponytail\n";

/// The interpreter of Hermes's own environment.
fn python(site: &Site, arguments: &[&str]) -> Result<Process> {
    let program = site.machine.which("hermes")?;
    let real = site.machine.status(&program).and_then(|status| status.real.clone()).unwrap_or(program);
    // Its installer puts a shell script on PATH, which runs the one in the environment.
    let script = site.machine.text(&real);
    let target = script.lines().find_map(|line| line.strip_prefix("exec \"")?.split('"').next()).unwrap_or(&real);
    let beside =
        ["python", "python.exe", "python3"].map(|name| path::join(path::split(target).unwrap_or_default().0, name));
    let named = script.lines().next().and_then(|line| line.strip_prefix("#!")).filter(|line| line.contains("/python"));
    let found = named.map(Into::into).into_iter().chain(beside).find(|path| site.machine.exists(path));
    Ok(Process::new(&found.ok_or("cannot find the Python that runs Hermes")?, arguments))
}

/// Our package comes first, and our wasmtime only if the environment has none.
fn imports(site: &Site) -> String {
    let [package, vendor] = [site.folder.clone(), path::join(&site.folder, "vendor")].map(Value::from);
    format!(
        "import sys\n\nsys.path.insert(0, {package})\nsys.path.append({vendor})\nfrom ponytail_wasm.hermes import register\n"
    )
}

fn loads(site: &Site) -> Result {
    let process = Process { seconds: 20, ..python(site, &["-IB", "-c", &imports(site)])? };
    let cause = |why: String| format!("its Python cannot load our package: {}", why.lines().last().unwrap_or_default());
    site.machine.run(&process).map(drop).map_err(cause)
}

/// Into our own folder, so that Hermes's environment stays as it is.
fn add_wasmtime(site: &Site) -> Result {
    if site.dry_run || loads(site).is_ok() {
        return Ok(());
    }
    let vendor = path::join(&site.folder, "vendor");
    let install = ["pip", "install", "--quiet", "--upgrade", "--target", &vendor, WASMTIME];
    let pip = python(site, &[&["-Im"], &install[..]].concat())?;
    // An environment that uv made has no pip.
    site.apply(&pip).or_else(|why| {
        let uv = site.machine.which("uv").map_err(|_| why)?;
        site.apply(&Process::new(&uv, &[&install[..], &["--python", &pip.program]].concat()))
    })
}

fn add_loader(site: &Site, home: &str) -> Result {
    let at = |name: &str| path::join(home, &format!("{LOADER}/{name}"));
    site.write(&at("__init__.py"), &imports(site))?;
    site.write(&at("plugin.yaml"), &format!("name: ponytail\nversion: {VERSION}\ndescription: {ABOUT}\n"))
}

/// The lines of the top-level `plugins`.
fn section(lines: &[&str]) -> Option<std::ops::Range<usize>> {
    let start = lines.iter().position(|line| line.starts_with("plugins:"))? + 1;
    Some(start..start + lines[start..].iter().take_while(|line| !line.starts_with(char::is_alphanumeric)).count())
}

fn without_ours(old: &str) -> String {
    let mut lines: Vec<_> = old.split_inclusive('\n').collect();
    let Some(plugins) = section(&lines) else { return old.into() };
    let ours: Vec<_> = plugins.clone().filter(|at| lines[*at].trim() == "- ponytail").collect();
    if lines[plugins.start - 1..plugins.end].concat().replace('\r', "") == ENABLED {
        lines.drain(plugins.start - 1..plugins.end);
    } else {
        ours.into_iter().rev().for_each(|at| _ = lines.remove(at));
    }
    lines.concat()
}

/// None if the file is in a form that only a YAML parser could change safely.
fn with_ours(old: &str) -> Option<String> {
    let (old, newline) = (without_ours(old), if old.contains("\r\n") { "\r\n" } else { "\n" });
    let lines: Vec<_> = old.split_inclusive('\n').collect();
    let Some(plugins) = section(&lines) else {
        let gap = if old.is_empty() || old.ends_with('\n') { "" } else { newline };
        return (!old.trim_start().starts_with('{')).then(|| format!("{old}{gap}{}", ENABLED.replace('\n', newline)));
    };
    let at = plugins.into_iter().find(|at| lines[*at].trim() == "enabled:" && lines[*at].ends_with('\n'))? + 1;
    let model = lines[at..]
        .iter()
        .find(|line| !line.trim_start().starts_with('#'))
        .filter(|line| line.trim_start().starts_with('-'));
    let indent = model.unwrap_or(&lines[at - 1]).split(|c| c != ' ').next()?;
    Some(format!("{}{indent}- ponytail{newline}{}", lines[..at].concat(), lines[at..].concat()))
}

/// Its own command rewrites the file and drops the user's comments, so that comes second.
fn enable(site: &Site) -> Result {
    let file = site.at(CONFIG);
    match with_ours(&site.machine.text(&file)) {
        Some(new) => site.write(&file, &new),
        None => site.apply(&site.process("plugins enable ponytail")?),
    }
}

fn is_ours(site: &Site) -> bool {
    site.machine.text(&site.at(&format!("{LOADER}/__init__.py"))).contains("ponytail_wasm")
}

fn remove(site: &Site) -> Result {
    if is_ours(site) {
        site.edit(&site.at(CONFIG), |old| Ok(without_ours(old)))?;
        site.remove_with_folder(&site.at(LOADER))?;
    }
    Ok(())
}

/// The original's plugin has the same name.
fn list(site: &Site) -> Result<Vec<Listed>> {
    let printed = site.query("plugins list --json --no-bundled")?;
    let plugins: Vec<Value> = serde_json::from_str(printed).unwrap_or_default();
    let id =
        |plugin: &Value| if is_ours(site) || plugin["source"] == "entrypoint" { HARNESS.plugin.id } else { "ponytail" };
    let listed = |plugin: &Value| Listed {
        id: id(plugin).into(),
        disabled: plugin["status"] != "enabled",
        copy: (!is_ours(site)).then(|| site.profile.clone()),
    };
    Ok(plugins.iter().filter(|plugin| plugin["name"] == "ponytail").map(listed).collect())
}

/// In a scratch home with the user's config, less every endpoint: Hermes falls back on those when a request fails.
fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    if site.machine.exists("/etc/hermes") {
        return Err("/etc/hermes may decide where requests go".into());
    }
    let model = json!({ "provider": "custom", "default": "none", "base_url": url, "api_key": "none", "context_length": 128_000 });
    let overrides = json!({
        "model": model, "fallback_model": null, "fallback_providers": [], "custom_providers": [], "providers": {},
        "auxiliary": {}, "mcp_servers": {}, "memory": {}, "model_catalog": { "enabled": false },
        "security": { "tirith_enabled": false, "allow_lazy_installs": false },
    });
    let (home, config) = (path::join(scratch, "home"), site.machine.text(&site.at(CONFIG)));
    let config = match (config.parse::<Value>(), overrides) {
        (Ok(Value::Object(theirs)), Value::Object(ours)) => {
            Value::from_iter(theirs.into_iter().chain(ours)).to_string()
        }
        // Of two equal keys in YAML, it takes the last.
        (_, ours) => {
            ours.as_object().into_iter().flatten().fold(config, |all, (key, value)| format!("{all}\n{key}: {value}"))
        }
    };
    site.write(&path::join(&home, CONFIG), &config)?;
    if is_ours(site) {
        add_loader(site, &home)?;
    }
    Ok(site.process("chat -Q -q hello")?.with(&[
        ("HERMES_HOME", &home),
        ("HERMES_INFERENCE_PROVIDER", "custom"),
        ("CUSTOM_BASE_URL", url),
        ("OPENAI_BASE_URL", url),
        ("AWS_EC2_METADATA_DISABLED", "true"),
    ]))
}
