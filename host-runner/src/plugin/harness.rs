//! How ponytail gets into each harness.

use crate::folders::Folders;
use anyhow::{Context, Result};
use std::path::PathBuf;

pub struct Harness {
    pub name: &'static str,
    pub title: &'static str,
    command: &'static str,
    pub route: Route,
}

pub enum Route {
    /// We lay out a plugin and register it.
    Plugin(Plugin),
    /// The harness installs our npm or Python package itself.
    Package { add: &'static str, remove: &'static str, package: &'static str },
}

/// Commands are the harness's arguments, where `DIR` is the plugin's folder.
pub struct Plugin {
    pub id: &'static str,
    /// Where each goes, and its text.
    pub files: &'static [(&'static str, &'static str)],
    pub register: &'static [&'static str],
    pub unregister: &'static [&'static str],
    pub list: &'static str,
    pub next_step: &'static str,
}

macro_rules! files {
    ($($to:literal <- $from:literal),* $(,)?) => { &[$(($to, include_str!(concat!("../../../adapters/plugins/", $from)))),*] };
}

pub const CLAUDE: Plugin = Plugin {
    id: "ponytail@ponytail-wasm",
    files: files![
        "skills/ponytail/SKILL.md" <- "command.md",
        "hooks/claude.json" <- "claude/hooks.json",
        ".claude-plugin/plugin.json" <- "claude/plugin.json",
        ".claude-plugin/marketplace.json" <- "marketplace.json",
    ],
    register: &["plugin marketplace add DIR", "plugin install ponytail@ponytail-wasm"],
    unregister: &["plugin uninstall ponytail@ponytail-wasm", "plugin marketplace remove ponytail-wasm"],
    list: "plugin list --json",
    next_step: "Start a new session. Type /ponytail to see the level.",
};

pub const CODEX: Plugin = Plugin {
    files: files![
        "skills/ponytail/SKILL.md" <- "command.md",
        "hooks/codex.json" <- "codex/hooks.json",
        ".codex-plugin/plugin.json" <- "codex/plugin.json",
        ".agents/plugins/marketplace.json" <- "codex/marketplace.json",
    ],
    register: &["plugin marketplace add DIR", "plugin add ponytail@ponytail-wasm"],
    unregister: &["plugin remove ponytail@ponytail-wasm", "plugin marketplace remove ponytail-wasm"],
    next_step: "Start codex and approve the hooks when it asks, or under /hooks; it asks again after an upgrade. Type $ponytail to see the level.",
    ..CLAUDE
};

pub const COPILOT: Plugin = Plugin {
    files: files![
        "skills/ponytail/SKILL.md" <- "command.md",
        "hooks/copilot.json" <- "copilot/hooks.json",
        ".github/plugin/plugin.json" <- "copilot/plugin.json",
        ".github/plugin/marketplace.json" <- "marketplace.json",
    ],
    ..CLAUDE
};

const GEMINI: Plugin = Plugin {
    id: "ponytail-wasm",
    files: files![
        "commands/ponytail.toml" <- "gemini/command.toml",
        "hooks/hooks.json" <- "gemini/hooks.json",
        "gemini-extension.json" <- "gemini/extension.json",
    ],
    // Unlike `install`, a link upgrades in place.
    register: &["extensions link DIR --consent"],
    unregister: &["extensions uninstall ponytail-wasm"],
    list: "extensions list --output-format json",
    ..CLAUDE
};

const QODER: Plugin = Plugin {
    id: "ponytail@local",
    files: files![
        "skills/ponytail/SKILL.md" <- "command.md",
        "hooks/hooks.json" <- "qoder/hooks.json",
        ".qoder-plugin/plugin.json" <- "qoder/plugin.json",
    ],
    register: &["plugins install DIR"],
    unregister: &["plugins uninstall ponytail@local"],
    list: "plugins list --json",
    ..CLAUDE
};

const FOLDER: &str = "the full path of a ponytail-wasm checkout in which you have run `npm ci`";

pub static ALL: [Harness; 9] = [
    Harness { name: "claude", title: "Claude Code", command: "claude", route: Route::Plugin(CLAUDE) },
    Harness { name: "codex", title: "Codex", command: "codex", route: Route::Plugin(CODEX) },
    Harness { name: "copilot", title: "Copilot CLI", command: "copilot", route: Route::Plugin(COPILOT) },
    Harness { name: "gemini", title: "Gemini CLI", command: "gemini", route: Route::Plugin(GEMINI) },
    Harness { name: "qoder", title: "Qoder", command: "qodercli", route: Route::Plugin(QODER) },
    Harness {
        name: "opencode",
        title: "OpenCode",
        command: "opencode",
        route: Route::Package {
            add: "opencode plugin --global PACKAGE    (OpenCode 2: add PACKAGE to \"plugins\" in opencode.json)",
            remove: "take ponytail-wasm out of the plugin list in opencode.json",
            package: FOLDER,
        },
    },
    Harness {
        name: "pi",
        title: "pi",
        command: "pi",
        route: Route::Package { add: "pi install PACKAGE", remove: "pi remove PACKAGE", package: FOLDER },
    },
    Harness {
        name: "dsh",
        title: "DeepSeek Harness",
        command: "dsh",
        route: Route::Package {
            add: "dsh plugin --profile PROFILE add PACKAGE",
            remove: "dsh plugin --profile PROFILE remove ponytail-wasm",
            package: "the tarball that `npm ci && npm pack` makes in a ponytail-wasm checkout",
        },
    },
    Harness {
        name: "hermes",
        title: "Hermes",
        command: "hermes",
        route: Route::Package {
            add: "pip install PACKAGE && hermes plugins enable ponytail    (with the pip of Hermes's environment)",
            remove: "hermes plugins disable ponytail && pip uninstall ponytail-wasm",
            package: "the path or git URL of ponytail-wasm",
        },
    },
];

impl Harness {
    pub fn program(&self) -> Result<PathBuf> {
        which::which(self.command).ok().with_context(|| format!("`{}` is not on PATH", self.command))
    }

    pub fn folder(&self) -> Result<PathBuf> {
        Folders::new().plugin(self.name).context("there is no data folder; set HOME or XDG_DATA_HOME")
    }
}
