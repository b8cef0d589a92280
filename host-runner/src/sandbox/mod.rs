//! Runs the component with fuel, a memory cap and no capability.

mod config;
mod embedded;
#[cfg(test)]
mod tests;

use anyhow::{Result, anyhow};
use std::sync::LazyLock;
use wasmtime::component::{Component, Instance, InstancePre, Linker};
use wasmtime::{StoreLimits, StoreLimitsBuilder};

wasmtime::component::bindgen!({ path: "wit", additional_derives: [PartialEq] });

pub use self::ponytail::core::files;
pub use exports::ponytail::core::{gate, hook, rules, setup};

/// For each call: a few seconds of a loop, and enough for the largest payload.
const FUEL: u64 = 10_000_000_000;
const MEMORY: usize = 512 << 20;

type Store = wasmtime::Store<StoreLimits>;

pub struct Sandbox {
    store: Store,
    linked: InstancePre<StoreLimits>,
    instance: Instance,
}

/// Each interface is looked up, and its types checked, only when a command uses it.
macro_rules! interfaces {
    ($($name:ident),*) => {$(
        pub fn $name(&mut self) -> Result<$name::Guest> {
            Ok($name::GuestIndices::new(&self.linked)?.load(&mut self.store, &self.instance)?)
        }
    )*};
}

impl Sandbox {
    pub fn new() -> Result<Self> {
        // wasmtime panics if the same code is loaded twice at once, and `doctor` has several sandboxes.
        static COMPONENT: LazyLock<wasmtime::Result<Component>> = LazyLock::new(embedded::component);
        Self::of(COMPONENT.as_ref().map_err(|error| anyhow!("{error:#}"))?)
    }

    fn of(component: &Component) -> Result<Self> {
        let mut linker = Linker::new(component.engine());
        linker.define_unknown_imports_as_traps(component)?;
        let limits = StoreLimitsBuilder::new().memory_size(MEMORY).trap_on_grow_failure(true).build();
        let mut store = Store::new(component.engine(), limits);
        store.limiter(|limits| limits);
        store.set_fuel(FUEL)?;
        let linked = linker.instantiate_pre(component)?;
        let instance = linked.instantiate(&mut store)?;
        Ok(Self { store, linked, instance })
    }

    interfaces!(gate, hook, rules, setup);

    /// The store, with fuel for one call.
    pub fn fueled(&mut self) -> &mut Store {
        self.store.set_fuel(FUEL).expect("the engine counts fuel");
        &mut self.store
    }

    pub fn imports(&self) -> Vec<String> {
        self.linked.component().component_type().imports(self.linked.engine()).map(|(name, _)| name.into()).collect()
    }
}
