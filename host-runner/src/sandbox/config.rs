//! The engine's settings. The build script compiles with them and the runner loads with them.

pub fn config() -> wasmtime::Config {
    let mut config = wasmtime::Config::new();
    config.epoch_interruption(true);
    // A process makes a few short calls, so what pays off over a long run is only start-up cost here.
    config.memory_init_cow(false).generate_address_map(false).debug_symbols(false);
    // Windows cannot do without unwind information.
    config.native_unwind_info(std::env::var("CARGO_CFG_WINDOWS").is_ok() || cfg!(windows));
    // The default reserves 4 GiB of address space, which fails under `ulimit -v`.
    config.memory_reservation(0).memory_guard_size(64 << 10).memory_reservation_for_growth(16 << 20);
    config
}
