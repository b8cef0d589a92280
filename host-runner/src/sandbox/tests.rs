//! The sandbox, with our component and with `tests/rogue.wat`, which misbehaves as each event tells it to.

use super::observe::Arrival;
use super::{Sandbox, clock, config::config};
use crate::commands::hook::respond;
use crate::roots::Roots;
use std::path::Path;
use std::sync::LazyLock;
use wasmtime::{Engine, component::Component};

static ENGINE: LazyLock<Engine> = LazyLock::new(|| Engine::new(&config()).inspect(clock::start).unwrap());

fn run(home: &Path, event: &str, name: &str) -> Result<String, String> {
    let rogue = wat::parse_str(include_str!("../../../tests/rogue.wat")).unwrap();
    let component = Component::new(&ENGINE, rogue).unwrap();
    let folder = |name| Some(home.join(name));
    let roots = Roots {
        config: folder("config"),
        state: folder("state"),
        harness: folder("harness"),
        projects: Vec::new().into(),
    };
    let (mut sandbox, arrival) =
        (Sandbox::of(&component).unwrap(), Arrival { harness: event.into(), folder: None, digest: name.into() });
    let observe = sandbox.observe().unwrap();
    respond(&mut sandbox, &observe, &roots, &arrival).map_err(|error| format!("{error:#}"))
}

#[track_caller]
fn assert_stopped(event: &str, name: &str, why: &str) {
    let home = tempfile::tempdir().unwrap();
    let error = run(home.path(), event, name).unwrap_err();
    assert!(error.contains(why), "{event} {name}: {error}");
    assert!(home.path().read_dir().unwrap().all(|entry| entry.unwrap().file_name() == "state"));
}

#[test]
fn a_loop_runs_out_of_time() {
    assert_stopped("loop", "", "interrupt");
}

#[test]
fn growth_meets_the_memory_cap() {
    assert_stopped("grow", "", "growing memory to 537919488 bytes");
}

#[test]
fn a_wasi_import_traps() {
    assert_stopped("import", "", "get-random-u64");
}

#[test]
fn a_file_outside_the_roots_is_refused() {
    for name in ["../outside", "/absolute", "a/b", r"a\b", "..", "", "C:x"] {
        for event in ["read0", "write0", "read1", "write1", "read2", "read3"] {
            assert_stopped(event, name, "may not use");
        }
    }
    for (event, name) in [("write2", "rules.md"), ("read3", ".credentials.json"), ("write3", "settings.json")] {
        assert_stopped(event, name, "may not use");
    }
}

#[test]
fn asking_for_ever_ends() {
    assert_stopped("read0", "config.json", "no answer in 16 rounds");
}

#[test]
fn the_same_guest_may_write_inside_a_root() {
    let home = tempfile::tempdir().unwrap();
    run(home.path(), "write1", "plain").unwrap();
    assert!(home.path().join("state/plain").exists());
}

/// Loading the bindings checks every function's name and type.
#[test]
fn a_host_written_against_an_earlier_release_still_loads_the_component() {
    mod released {
        wasmtime::component::bindgen!("ponytail" in "tests/frozen/ponytail-1.0.0.wit");
    }
    mod second {
        wasmtime::component::bindgen!("ponytail" in "tests/frozen/ponytail-1.1.0.wit");
    }
    let mut sandbox = Sandbox::of(&super::embedded::component().unwrap()).unwrap();
    second::Ponytail::new(&mut sandbox.store, &sandbox.instance).unwrap();
    let host = released::Ponytail::new(&mut sandbox.store, &sandbox.instance).unwrap();
    assert!(host.ponytail_core_session().call_is_command(&mut sandbox.store, "/ponytail ultra").unwrap());
}
