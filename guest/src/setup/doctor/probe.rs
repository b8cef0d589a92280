//! Runs a manifest's prompt hook as its harness would, in a scratch home.

use crate::files::Result;
use crate::harness::{Event, Hooks, Site};
use crate::rules::HEADER;
use crate::text::between;
use crate::wit::chores::Process;

/// `root` is the folder that the harness runs the plugin from.
pub fn probe(site: &Site, hooks: &Hooks, root: &str) -> Result {
    let (machine, windows) = (site.machine, site.machine.is_windows());
    let handler = hooks.handler_for(&site.launch(), site.harness.name, Event::Prompt);
    let keys = if windows { ["commandWindows", "powershell", "command"] } else { ["bash", "command", "command"] };
    let command = keys.iter().find_map(|key| handler[key].as_str()).unwrap_or_default();
    let variable = between(command, "${", "}").unwrap_or("PLUGIN_ROOT");
    let pasted = command.replace(&format!("${{{variable}}}"), root);
    let process = match handler["args"].as_array() {
        Some(words) => Process::new(&pasted, &words.iter().filter_map(|word| word.as_str()).collect::<Vec<_>>()),
        None if !windows => Process::new("/bin/sh", &["-c", &pasted]),
        None if command.starts_with('&') => {
            Process::new("powershell", &["-NoProfile", "-NonInteractive", "-Command", &pasted])
        }
        None if command.starts_with('\'') => Process::new("bash", &["-c", command]),
        None => Process::new("cmd", &["/d", "/s", "/c", &format!("\"{pasted}\"")]),
    };

    let home = machine.scratch()?;
    let folders = ["XDG_CONFIG_HOME", "XDG_STATE_HOME", hooks.flags.0].into_iter().filter(|name| !name.is_empty());
    let variables: Vec<_> = folders
        .map(|name| (name, home.as_str()))
        .chain([(variable, root), ("PONYTAIL_DEFAULT_MODE", "full")])
        .collect();
    let input = r#"{"session_id": "doctor", "prompt": "hello"}"#.into();
    let process = Process { folder: Some(home.clone()), input, seconds: 8, ..process.with(&variables) };
    match machine.run(&process) {
        Ok(output) if output.contains(HEADER) => Ok(()),
        other => Err(format!("its command does not answer a hook: {}", other.err().unwrap_or(pasted))),
    }
}
