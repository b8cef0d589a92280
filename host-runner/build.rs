//! Compiles the component ahead of time, so that the runner needs no compiler and has no cache to trust.

use sha2::{Digest, Sha256};
use std::{env, fs, path::Path};

#[path = "src/sandbox/config.rs"]
mod config;

fn main() -> anyhow::Result<()> {
    println!("cargo::rerun-if-changed=ponytail.wasm");
    let component = fs::read("ponytail.wasm")?;
    println!("cargo::rustc-env=COMPONENT_DIGEST=sha256:{:x}", Sha256::digest(&component));

    let mut config = config::config();
    // Naming the target gives its baseline CPU rather than this machine's.
    config.target(&env::var("TARGET")?)?;
    let compiled = wasmtime::Engine::new(&config)?.precompile_component(&component)?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("ponytail.cwasm"), compiled)?)
}
