//! Moves the engine's epoch on once a second, which is how a call runs out of time.

use wasmtime::Engine;

/// A timer on processor time. A thread would slow each hook, and reserve 128 MiB for its heap.
#[cfg(target_os = "linux")]
pub fn start(engine: &Engine) {
    static ENGINE: std::sync::OnceLock<Engine> = std::sync::OnceLock::new();
    extern "C" fn tick(_: libc::c_int) {
        ENGINE.get().map(Engine::increment_epoch);
    }
    ENGINE.get_or_init(|| engine.clone());
    let second = libc::timeval { tv_sec: 1, tv_usec: 0 };
    // SAFETY: the handler only reads a set cell and adds to an atomic, and wasmtime documents that as signal-safe.
    unsafe {
        libc::signal(libc::SIGVTALRM, tick as *const () as libc::sighandler_t);
        libc::setitimer(
            libc::ITIMER_VIRTUAL,
            &libc::itimerval { it_interval: second, it_value: second },
            std::ptr::null_mut(),
        );
    }
}

/// The thread ends with the process.
#[cfg(not(target_os = "linux"))]
pub fn start(engine: &Engine) {
    let engine = engine.clone();
    _ = std::thread::Builder::new().spawn(move || {
        loop {
            std::thread::sleep(std::time::Duration::from_secs(1));
            engine.increment_epoch();
        }
    });
}
