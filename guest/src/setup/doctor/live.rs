//! `doctor --live`: starts a harness against a recorder, and says what its request held.
//!
//! It runs in a scratch folder with copies of the project's rules. In the project itself, a headless harness would
//! run the repository's own hooks without asking.

use super::checkup::Checkup;
use crate::Level;
use crate::files::Result;
use crate::harness::{Live, Site};
use crate::rules::{HEADER, Rules, block};
use crate::settings::Settings;
use crate::text::path;
use crate::wit::chores::Process;
use serde_json::{Value, json};

pub fn run(site: &Site, checkup: &mut Checkup) {
    let is_there = checkup.found && (checkup.installed != Some(false) || !checkup.problems.is_empty());
    let settings = site.machine.with_disk(|disk| Settings::load(disk, None));
    let request = match is_there.then(|| record(site, &settings)) {
        Some(Ok(request)) => request,
        other => {
            let why =
                other.and_then(Result::err).inspect(|why| checkup.verdict += &format!("; live: not run, as {why}"));
            return checkup.live = Some(json!({ "skipped": why.unwrap_or("ponytail is not installed there".into()) }));
        }
    };
    let (copies, level) = count(&text_of(&request.parse().unwrap_or_default()), &settings);
    checkup.live = Some(json!({ "copies": copies, "level": level, "bytes": request.len() }));

    let held = format!("its request held {copies} cop{} of the rules", if copies == 1 { "y" } else { "ies" });
    let fix = match (copies, settings.default.value) {
        (0, Level::Off) => None,
        (0, _) => Some("Mend its other problems, if any. Else look for a setting that turns hooks or plugins off."),
        (1, _) => None,
        _ if reads_block(site) => Some(
            "One is a block that ponytail exported here, and the plugin does not count it. If `ponytail check` passes, \
             this harness does not show what it reads: keep both, or turn the plugin off in this project.",
        ),
        _ => Some("Find the other source: another plugin, a hook of your own, or a file of instructions."),
    };
    if fix.is_some() && checkup.problems.is_empty() {
        checkup.verdict = format!("PROBLEM: {held}");
    } else if checkup.problems.is_empty() {
        checkup.verdict = format!("ok: {held}, at level {level}");
    } else {
        checkup.verdict += &format!("; {held}");
    }
    checkup.problems.extend(fix.map(|fix| (held, fix.into())));
}

fn reads_block(Site { machine, harness, .. }: &Site) -> bool {
    let Live::Run { reads, .. } = harness.live else { return false };
    let is_inside = |name: &&&str| machine.confine(&machine.system.folder, name).is_ok();
    reads.iter().filter(is_inside).any(|name| block::find(&machine.text(&machine.absolute(name))).is_some())
}

/// The body of the main request, which is the longest: the others ask for a title or the like.
fn record(site: &Site, settings: &Settings) -> Result<String> {
    let Site { machine, harness, .. } = site;
    let (start, reads, tidy) = match harness.live {
        Live::Run { start, reads, tidy } => (start, reads, tidy),
        Live::Never(why) => return Err(why.into()),
    };
    machine.warn(format!("Starting {}…", harness.title));
    let (scratch, url) = (machine.scratch()?, machine.listen()?);
    let project = path::join(&scratch, "project");
    let rules: Vec<_> = settings.project_rules.iter().chain(&settings.map).map(|rules| rules.value.trim()).collect();
    let config = json!({ "marker": settings.marker.value.clone().map_or(json!(false), Value::from) });
    machine.write(&path::join(&project, ".ponytail/config.json"), config.to_string().as_bytes(), false)?;
    machine.write(&path::join(&project, ".ponytail/rules.md"), rules.join("\n\n").as_bytes(), false)?;
    for name in reads.iter().filter(|name| machine.confine(&machine.system.folder, name).is_ok()) {
        site.write(&path::join(&project, name), &machine.text(&machine.absolute(name)))?;
    }

    // Whatever is not for the recorder goes to it as a proxy, and is refused.
    let proxies = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"]
        .map(|name| (name, url.as_str()));
    let process = start(site, &url, &scratch)?.with(&proxies).with(&[
        ("NO_PROXY", "127.0.0.1"),
        ("no_proxy", "127.0.0.1"),
        ("PWD", &project),
        ("XDG_STATE_HOME", &scratch),
        ("PONYTAIL_DEFAULT_MODE", settings.default.value.name()),
    ]);
    let seconds = process.seconds;
    let exit = machine.start(&Process { folder: Some(project.clone()), ..process })?;
    tidy(site, &project);
    let is_for_model =
        |body: &&String| ["\"messages\"", "\"input\"", "\"contents\""].iter().any(|key| body.contains(key));
    let longest = machine.heard().iter().filter(is_for_model).max_by_key(|body| body.len());
    longest.cloned().ok_or_else(|| match exit.code {
        Some(code) => format!("it ended with status {code} and sent no request; it may need its login"),
        None => format!("it sent no request within {seconds} s"),
    })
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(text_of).collect(),
        Value::Object(fields) => fields.values().map(text_of).collect(),
        _ => String::new(),
    }
}

/// A copy is known by our header, by an exported block, or by its first line.
fn count(text: &str, settings: &Settings) -> (usize, Level) {
    let body = Rules::new(settings, Level::Full, false).body;
    let opening = body.lines().find(|line| line.len() > 40).map_or(0, |line| text.matches(line).count());
    let copies = opening.max(text.matches(HEADER).count() + text.matches("ponytail:begin (made by").count());
    let named = text
        .rsplit_once(HEADER)
        .and_then(|(_, rest)| Level::parse(rest.split(|c: char| !c.is_alphabetic()).next()?).ok());
    (copies, named.or_else(|| block::level_in(text, settings)).unwrap_or(Level::Off))
}
