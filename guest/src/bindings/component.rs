//! The WIT's exports, each handed to the module that does the work.

use crate::files::with_disk;
use crate::settings::Settings;
use crate::wit::files::{Context, Effects};
use crate::wit::{chores, gate, hook, mcp, observe, rules, scan, session, setup};

struct Ponytail;

crate::generated::export!(Ponytail with_types_in crate::generated);

impl rules::Guest for Ponytail {
    fn render(context: Context, level: Option<String>, subagent: bool) -> (Effects, rules::Report) {
        with_disk(&context, |disk| crate::rules::report::rules(disk, level.as_deref(), subagent))
    }

    fn default_level(context: Context, level: Option<String>) -> (Effects, rules::Report) {
        with_disk(&context, |disk| crate::rules::report::default_level(disk, level.as_deref()))
    }
}

impl hook::Guest for Ponytail {
    fn answer(context: Context, call: hook::Call) -> (Effects, String) {
        with_disk(&context, |disk| crate::hook::answer(disk, &call))
    }

    fn status_line(
        context: Context,
        harness: String,
        payload: String,
        color: bool,
    ) -> (Effects, Result<String, String>) {
        with_disk(&context, |disk| crate::hook::status_line(disk, &harness, &payload, color))
    }
}

impl session::Guest for Ponytail {
    fn turn(context: Context, scope: session::Scope, input: session::Input) -> (Effects, session::Reply) {
        with_disk(&context, |disk| crate::session::turn(disk, &scope, &input))
    }

    fn is_command(prompt: String) -> bool {
        crate::rules::command::parse(&prompt).is_some()
    }

    fn check_options(options: String) -> Option<String> {
        crate::settings::check_options(&options)
    }

    fn without_block(context: Context, scope: session::Scope, parts: Vec<String>) -> (Effects, Vec<String>) {
        with_disk(&context, |disk| crate::session::without_block(disk, &scope, parts))
    }

    fn stash(context: Context, harness: String, id: String, text: Option<String>) -> (Effects, Result<String, String>) {
        with_disk(&context, |disk| crate::session::stash(disk, &harness, &id, text.as_deref()))
    }

    fn relay(notice: String) -> String {
        crate::session::relay(&notice)
    }
}

impl gate::Guest for Ponytail {
    fn configure(json: Option<String>) -> Result<gate::Config, String> {
        crate::gate::configure(json.as_deref())
    }

    fn fold(phase: gate::Phase, events: Vec<gate::Event>) -> gate::Phase {
        events.into_iter().fold(phase, gate::Phase::after)
    }

    fn is_open(standing: gate::Standing) -> bool {
        standing.is_open()
    }

    fn filter_contexts(standing: gate::Standing, harness: String, names: Vec<String>) -> Vec<u32> {
        crate::gate::filter_contexts(&standing, &harness, &names)
    }

    fn filter_step(standing: gate::Standing, step: gate::Step) -> gate::Plan {
        crate::gate::filter_step(&standing, &step)
    }

    fn describe(standing: Option<gate::Standing>, held: Vec<(String, u32)>) -> String {
        crate::gate::describe(standing.as_ref(), &held)
    }

    fn filter_document(json: String) -> Result<String, String> {
        crate::gate::filter_document(&json)
    }

    fn logged_types() -> Vec<String> {
        crate::gate::LOGGED.map(|(name, _)| name.into()).into()
    }

    fn fold_log(phase: gate::Phase, events: Vec<gate::Logged>) -> gate::Phase {
        crate::gate::fold_log(phase, events)
    }
}

impl setup::Guest for Ponytail {
    fn skills() -> Vec<setup::Skill> {
        crate::rules::skills::companions()
    }

    fn rule_files(
        context: Context,
        folder: String,
        target: String,
        level: Option<String>,
    ) -> (Effects, Result<Vec<setup::RuleFile>, String>) {
        with_disk(&context, |disk| crate::setup::export::rule_files(disk, &folder, &target, level.as_deref()))
    }

    fn merge(file: setup::RuleFile, existing: Option<Vec<u8>>) -> Result<Vec<u8>, String> {
        crate::setup::export::merge(&file, existing.as_deref())
    }

    fn holds_rules(file: Vec<u8>) -> bool {
        crate::setup::export::holds_rules(&file)
    }

    fn inspect(context: Context) -> (Effects, setup::Inspection) {
        with_disk(&context, crate::setup::inspect::inspect)
    }
}

impl observe::Guest for Ponytail {
    fn variables() -> Vec<String> {
        crate::hook::variables()
    }

    fn receive(run: observe::Run, payload: String) -> observe::Arrival {
        crate::hook::receive(&run, &payload)
    }

    fn respond(
        context: Context,
        arrival: observe::Arrival,
        seen: Vec<observe::Sight>,
    ) -> (Effects, Vec<observe::Look>, String) {
        super::respond(&context, &arrival, &seen)
    }
}

impl scan::Guest for Ponytail {
    fn decode(bytes: Vec<u8>) -> String {
        encoding_rs::UTF_8.decode(&bytes).0.into()
    }

    fn wants(task: scan::Task, path: String) -> bool {
        crate::scan::wants(&task, &path)
    }

    fn note(task: scan::Task, path: String, text: Option<String>) -> String {
        crate::scan::note(&task, &path, text.as_deref())
    }

    fn shortcuts(notes: Vec<String>) -> Vec<scan::Shortcut> {
        crate::scan::shortcuts(&notes)
    }

    fn name_map(notes: Vec<String>, characters: u32) -> String {
        crate::scan::name_map(&notes, characters)
    }
}

impl mcp::Guest for Ponytail {
    fn answer(context: Context, message: String) -> (Effects, Option<String>) {
        with_disk(&context, |disk| {
            crate::mcp::answer(&crate::mcp::Server { settings: &|| Settings::load(disk, None), scan: None }, &message)
        })
    }
}

impl chores::Guest for Ponytail {
    fn names(kind: String) -> Vec<String> {
        super::chores::names(&kind).into_iter().map(Into::into).collect()
    }

    fn perform(system: chores::System, chore: chores::Chore, journal: Vec<chores::Answer>) -> chores::Progress {
        super::chores::perform(&system, &chore, &journal)
    }
}
