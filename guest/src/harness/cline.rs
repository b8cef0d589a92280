//! Cline CLI.

use super::*;
use crate::files::Result;
use crate::text::path;
use crate::wit::chores::Process;

pub const HARNESS: Harness = Harness {
    name: "cline",
    title: "Cline",
    command: "cline",
    profile: ("CLINE_DIR", ".cline"),
    hooks: None,
    plugin: Plugin {
        // Its install command would copy the package and run npm in it. It also loads each file in this folder.
        add: &[Step::Do(|site| site.write(&site.at(LOADER), &loader(site)))],
        remove: &[Step::Do(|site| site.remove_with_folder(&site.at(LOADER)))],
        list: |site| {
            let file = site.at(LOADER);
            let off = site.json(&site.at("data/settings/global-settings.json"))["disabledPlugins"].take();
            let disabled = off.as_array().is_some_and(|files| files.contains(&file.as_str().into()));
            Ok(site.found(site.machine.exists(&file), "").into_iter().map(|it| Listed { disabled, ..it }).collect())
        },
        remove_other: None,
        obstacles: |_| Vec::new(),
        ..opencode::PLUGIN
    },
    live: Live::traceless(live, &["AGENTS.md"]),
};

const LOADER: &str = "plugins/ponytail-wasm.js";

fn loader(site: &Site) -> String {
    let adapter = serde_json::Value::from(path::join(&site.folder, "adapters/js/dist/cline.js"));
    format!("import {{ plugin }} from {adapter};\n\nexport default plugin;\n")
}

/// With a scratch data folder, which holds its sessions and its providers.
fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let data = path::join(scratch, "data");
    let variables =
        [("CLINE_DATA_DIR", data.as_str()), ("CLINE_SESSION_BACKEND_MODE", "local"), ("CLINE_NO_AUTO_UPDATE", "1")];
    let settings = "settings/global-settings.json";
    site.write(&path::join(&data, settings), &site.machine.text(&site.at(&format!("data/{settings}"))))?;
    site.apply(&site.process(&format!("auth -p openai-compatible -k none -m none -b {url}"))?.with(&variables))?;
    let mut process = site.process("--act -P openai-compatible")?.with(&variables);
    // A single word would be taken for a command.
    process.arguments.push("say hello".into());
    Ok(process)
}
