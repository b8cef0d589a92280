//! Compiles the component ahead of time, so that the runner needs no compiler and has no cache to trust.

use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

#[path = "src/sandbox/config.rs"]
mod config;

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=ponytail.wasm");
    let component = fs::read("ponytail.wasm")?;
    println!("cargo::rustc-env=COMPONENT_DIGEST=sha256:{:x}", Sha256::digest(&component));

    let mut config = config::config();
    // Naming the target gives its baseline CPU rather than this machine's.
    config.target(&env::var("TARGET")?)?;
    // SAFETY: bounds are still checked. This drops only the defence against a guest that spies by speculation,
    // which needs a clock. The guest is ours and has no clock.
    unsafe { config.cranelift_flag_set("enable_heap_access_spectre_mitigation", "false") };
    let compiled = wasmtime::Engine::new(&config)?.precompile_component(&component)?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("ponytail.cwasm"), compiled)?;

    let native = env::var("TARGET")? == env::var("HOST")? && env::var("TARGET")?.ends_with("-linux-gnu");
    if native && env::var("PROFILE")? == "release" && !env::var("CARGO_CFG_TARGET_FEATURE")?.contains("crt-static") {
        link_statically(&out)?;
    }
    Ok(())
}

/// Loading shared libraries is a quarter of a hook's time, and ties the binary to this machine's glibc. A package
/// cannot ask for `crt-static`, so this answers rustc's `-l` options with linker scripts that name the static
/// libraries. Where those are not installed, the binary stays dynamic.
fn link_statically(out: &Path) -> anyhow::Result<()> {
    let find = |name| {
        let printed = Command::new("cc").arg(format!("-print-file-name=lib{name}.a")).output().ok()?;
        let path = String::from_utf8(printed.stdout).ok()?;
        Path::new(path.trim()).is_absolute().then(|| format!("\"{}\"", path.trim()))
    };
    let names = ["c", "m", "dl", "pthread", "rt", "util", "gcc", "gcc_eh"];
    let Some(archives) = names.map(find).into_iter().collect::<Option<Vec<_>>>() else { return Ok(()) };
    for name in ["c", "m", "dl", "pthread", "rt", "util", "gcc_s"] {
        fs::write(out.join(format!("lib{name}.a")), format!("GROUP({})", archives.join(" ")))?;
    }
    for argument in [&format!("-L{}", out.display()), "-no-pie", "-static"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
