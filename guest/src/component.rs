//! The WIT's exports, each handed to the module that does the work.

use crate::disk::with_disk;
use crate::wit::files::{Context, Effects};
use crate::wit::{gate, hook, rules, session, setup};

struct Ponytail;

crate::bindings::export!(Ponytail with_types_in crate::bindings);

impl rules::Guest for Ponytail {
    fn render(context: Context, level: Option<String>, subagent: bool) -> (Effects, rules::Report) {
        with_disk(&context, |disk| crate::report::rules(disk, level.as_deref(), subagent))
    }

    fn default_level(context: Context, level: Option<String>) -> (Effects, rules::Report) {
        with_disk(&context, |disk| crate::report::default_level(disk, level.as_deref()))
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
        crate::command::parse(&prompt).is_some()
    }

    fn check_options(options: String) -> Option<String> {
        crate::settings::check_options(&options)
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
}

impl setup::Guest for Ponytail {
    fn skills() -> Vec<setup::Skill> {
        crate::skills::companions()
    }

    fn rule_files(
        context: Context,
        folder: String,
        target: String,
        level: Option<String>,
    ) -> (Effects, Result<Vec<setup::RuleFile>, String>) {
        with_disk(&context, |disk| crate::export::rule_files(disk, &folder, &target, level.as_deref()))
    }

    fn merge(file: setup::RuleFile, existing: Option<Vec<u8>>) -> Result<Vec<u8>, String> {
        crate::export::merge(&file, existing.as_deref())
    }

    fn holds_rules(file: Vec<u8>) -> bool {
        crate::export::holds_rules(&file)
    }

    fn inspect(context: Context) -> (Effects, setup::Inspection) {
        with_disk(&context, crate::inspect::inspect)
    }
}
