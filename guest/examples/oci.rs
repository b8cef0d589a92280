//! `scripts/package oci`: writes the layer, the config and the tag of the component and of its WIT package.

use anyhow::{Context, Result};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::path::Path;
use std::{env, fs};
use wit_parser::{Resolve, WorldId};

fn main() -> Result<()> {
    let mut arguments = env::args().skip(1);
    let (folder, created) = arguments.next().zip(arguments.next()).context("usage: oci FOLDER DATE")?;
    fs::create_dir_all(&folder)?;
    let write = |name: &str, version: &str, layer: &[u8], resolve: &Resolve, world: WorldId| {
        let world = &resolve.worlds[world];
        let [imports, exports] = [&world.imports, &world.exports]
            .map(|items| items.keys().map(|key| resolve.name_world_key(key)).collect::<Vec<_>>());
        let config = json!({
            "created": created,
            "architecture": "wasm",
            "os": "wasip2",
            "layerDigests": [format!("sha256:{:x}", Sha256::digest(layer))],
            "component": { "imports": imports, "exports": exports },
        });
        let path = Path::new(&folder).join(name);
        fs::write(path.with_extension("wasm"), layer)?;
        fs::write(path.with_extension("version"), version)?;
        fs::write(path.with_extension("json"), config.to_string())
    };

    let component = fs::read("ponytail.wasm")?;
    let wit_component::DecodedWasm::Component(resolve, world) = wit_component::decode(&component)? else {
        anyhow::bail!("ponytail.wasm is not a component")
    };
    write("ponytail", env!("CARGO_PKG_VERSION"), &component, &resolve, world)?;

    let mut resolve = Resolve::default();
    let (package, _) = resolve.push_dir("wit")?;
    let version = resolve.packages[package].name.version.as_ref().context("the WIT has no version")?.to_string();
    Ok(write(
        "core",
        &version,
        &wit_component::encode(&resolve, package, false)?,
        &resolve,
        resolve.select_world(&[package], None)?,
    )?)
}
