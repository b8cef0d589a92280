//! Runs the component with a time limit, a memory cap and no capability.

mod clock;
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
pub use exports::ponytail::core::{chores, gate, hook, observe, rules, scan};

/// For each call. The largest payload takes a tenth of it.
const SECONDS: u64 = 8;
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
        static COMPONENT: LazyLock<wasmtime::Result<Component>> =
            LazyLock::new(|| embedded::component().inspect(|it| clock::start(it.engine())));
        Self::of(COMPONENT.as_ref().map_err(|error| anyhow!("{error:#}"))?)
    }

    fn of(component: &Component) -> Result<Self> {
        let mut linker = Linker::new(component.engine());
        linker.define_unknown_imports_as_traps(component)?;
        let limits = StoreLimitsBuilder::new().memory_size(MEMORY).trap_on_grow_failure(true).build();
        let mut store = Store::new(component.engine(), limits);
        store.limiter(|limits| limits);
        store.set_epoch_deadline(SECONDS);
        let linked = linker.instantiate_pre(component)?;
        let instance = linked.instantiate(&mut store)?;
        Ok(Self { store, linked, instance })
    }

    interfaces!(chores, gate, hook, observe, rules, scan);

    /// The store, with time for one call.
    pub fn timed(&mut self) -> &mut Store {
        self.store.set_epoch_deadline(SECONDS);
        &mut self.store
    }

    pub fn imports(&self) -> Vec<String> {
        self.linked.component().component_type().imports(self.linked.engine()).map(|(name, _)| name.into()).collect()
    }
}
