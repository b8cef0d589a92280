//! The smallest host: it has no files, and keeps a session's level itself. Run it beside ponytail.wasm.

use exports::ponytail::core::session::{Input, Memory, Scope};
use ponytail::core::files::{Contents, Context, File};
use wasmtime::component::{Component, Linker};
use wasmtime::{Engine, Result, Store};

wasmtime::component::bindgen!("ponytail" in "wit");

fn main() -> Result<()> {
    let engine = Engine::default();
    let component = Component::from_file(&engine, "ponytail.wasm")?;
    let (mut linker, mut store) = (Linker::new(&engine), Store::new(&engine, ()));
    linker.define_unknown_imports_as_traps(&component)?;
    let ponytail = Ponytail::instantiate(&mut store, &component, &linker)?;

    let memory = Memory::Stored(String::new());
    let scope = Scope { harness: "mine".into(), folder: None, memory, subagent: None, options: None };
    let input = Input::Prompt("/ponytail ultra".into());
    let mut context = Context { variables: Vec::new(), files: Vec::new() };
    loop {
        let (effects, reply) = ponytail.ponytail_core_session().call_turn(&mut store, &context, &scope, &input)?;
        if effects.reads.is_empty() {
            // A real host makes `effects.writes`, and passes `reply.store` to the session's next turn.
            println!("{}", reply.rules);
            return Ok(());
        }
        let absent = |location| File {
            location,
            path: String::new(),
            contents: Contents::Absent,
            age_days: 0,
            write_error: None,
        };
        context.files.extend(effects.reads.into_iter().map(absent));
    }
}
