//! A project's `.ponytail`, and those above it that it inherits from.

use super::{CONFIG, LOCAL_CONFIG, MAP, RULES, Settings, keys};
use crate::files::Disk;
use crate::text::{jsonc, path};
use crate::wit::files::{Contents, File, Root};
use crate::wit::setup::Problem;

impl Settings {
    /// `personal` adds what is not the whole team's: `config.local.json`, and the map that a variable can turn off.
    pub(super) fn add_project(&mut self, disk: &Disk, personal: bool) {
        let wants_map = personal && disk.variable("PONYTAIL_MAP").is_none_or(|value| keys::switch(value) != Ok(false));
        let [configs, locals, rules, maps] =
            [(CONFIG, true), (LOCAL_CONFIG, personal), (RULES, true), (MAP, wants_map)]
                .map(|(name, wanted)| if wanted { disk.files(Root::Project, name) } else { Vec::new() });

        let inherits = |at: usize| [&locals, &configs].into_iter().find_map(|files| inherit_key(files.get(at)?));
        let outermost = (0..configs.len()).find(|at| inherits(*at) != Some(true)).unwrap_or(configs.len());
        for files in [&configs, &locals] {
            files.iter().take(outermost + 1).rev().for_each(|file| self.add_file(file));
        }
        self.project_rules = rules.iter().take(outermost + 1).rev().filter_map(|file| self.read(file)).collect();
        self.map = maps.iter().take(outermost + 1).find_map(|file| self.read(file));
        // A folder's exports are its own: the outer folder's are already in force below it.
        if configs.iter().skip(1).any(|outer| outer.path == self.export.source) {
            self.export = Self::default().export;
        }

        let outer = [&configs, &rules].into_iter().filter_map(|files| files.get(outermost + 1));
        let left_out: Vec<_> =
            outer.filter(|file| matches!(file.contents, Contents::Bytes(_))).map(|file| file.path.as_str()).collect();
        if !left_out.is_empty() && inherits(outermost).is_none() {
            let config = &configs[outermost].path;
            self.notes.push(Problem::new(
                format!(
                    "{} is nearer, so it leaves out {}",
                    path::split(config).unwrap_or_default().0,
                    left_out.join(" and ")
                ),
                format!("Set \"inherit\" in {config}: true to have both, or false to keep it so."),
            ));
        }
    }
}

fn inherit_key(file: &File) -> Option<bool> {
    keys::switch(&keys::spelling(jsonc::parse(&file.text().ok()??).ok()?.get("inherit")?)).ok()
}
