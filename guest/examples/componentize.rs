//! The last step of `scripts/build-wasm`: wraps the core module as a component and labels it.
//! It is an example so that the runner stays the only binary that `cargo install --git` finds.

use anyhow::{Context, Result};
use wasm_metadata::{AddMetadata, AddMetadataField::Set, Description, Licenses, Version};

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1);
    let (module, output) = arguments.next().zip(arguments.next()).context("usage: componentize MODULE OUTPUT")?;
    let component =
        wit_component::ComponentEncoder::default().validate(true).module(&std::fs::read(module)?)?.encode()?;

    let mut metadata = AddMetadata::default();
    metadata.name = Set("ponytail".into());
    metadata.version = Set(Version::new(env!("CARGO_PKG_VERSION")));
    metadata.description = Set(Description::new("Lazy senior engineer rules and a context gate for coding agents"));
    metadata.licenses = Set(Licenses::new(env!("CARGO_PKG_LICENSE"))?);
    Ok(std::fs::write(output, metadata.to_wasm(&component)?)?)
}
