//! Compiles the component ahead of time, so that the runner needs no compiler and has no cache to trust.

use sha2::{Digest, Sha256};
use std::path::PathBuf;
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
    Ok(())
}
