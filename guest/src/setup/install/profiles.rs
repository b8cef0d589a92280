//! The profiles of a harness that share one plugin folder. It stays until the last has let go of it.

use crate::files::Result;
use crate::harness::Site;
use crate::text::path;

pub const FILE: &str = ".profiles";

fn own(site: &Site) -> String {
    site.machine.status(&site.profile).and_then(|status| status.real.clone()).unwrap_or(site.profile.clone())
}

fn all(site: &Site) -> Vec<String> {
    site.machine.text(&path::join(&site.folder, FILE)).lines().map(Into::into).collect()
}

/// Those that are still there, besides the one in force.
pub fn others(site: &Site) -> Vec<String> {
    let own = own(site);
    all(site).into_iter().filter(|profile| *profile != own && site.machine.exists(profile)).collect()
}

/// Whether the folder was laid out for the profile in force. One from 1.0.0 does not say.
pub fn is_ours(site: &Site) -> bool {
    let all = all(site);
    site.machine.exists(&site.folder) && (all.is_empty() || all.contains(&own(site)))
}

pub fn set(site: &Site, uses_it: bool) -> Result {
    let profiles = others(site).into_iter().chain(uses_it.then(|| own(site)));
    site.write(&path::join(&site.folder, FILE), &profiles.map(|profile| profile + "\n").collect::<String>())
}
