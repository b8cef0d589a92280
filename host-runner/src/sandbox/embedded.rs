//! The component as the build script compiled it.

use super::config::config;
use wasmtime::component::Component;
use wasmtime::{Engine, Result};

macro_rules! compiled {
    () => {
        include_bytes!(concat!(env!("OUT_DIR"), "/ponytail.cwasm"))
    };
}

#[cfg(not(target_os = "linux"))]
pub fn component() -> Result<Component> {
    // SAFETY: our build script wrote these bytes, with this version of wasmtime.
    unsafe { Component::deserialize(&Engine::new(&config())?, compiled!()) }
}

/// Runs the code where the kernel mapped it, among our own. Copying it would take longer than all the rest.
#[cfg(target_os = "linux")]
pub fn component() -> Result<Component> {
    #[repr(C, align(4096))]
    struct Aligned([u8; compiled!().len()]);

    #[unsafe(link_section = ".text.component")]
    static COMPILED: Aligned = Aligned(*compiled!());

    struct AlreadyExecutable;

    impl wasmtime::CustomCodeMemory for AlreadyExecutable {
        fn required_alignment(&self) -> usize {
            1
        }

        fn publish_executable(&self, _: *const u8, _: usize) -> Result<()> {
            Ok(())
        }

        fn unpublish_executable(&self, _: *const u8, _: usize) -> Result<()> {
            Ok(())
        }
    }

    let engine = Engine::new(config().with_custom_code_memory(Some(std::sync::Arc::new(AlreadyExecutable))))?;
    // SAFETY: our build script wrote these bytes, with this version of wasmtime. They are static and read-only.
    unsafe { Component::deserialize_raw(&engine, COMPILED.0.as_slice().into()) }
}
