//! Loading the component makes thousands of small allocations, and the process ends a millisecond later. So the
//! first ones come from a block that the kernel fills in one go and that is never freed.

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const BLOCK: usize = 256 << 10;
const PAGE: usize = 4096;

struct Heap {
    /// The block's address, unless mapping it failed.
    start: OnceLock<Option<usize>>,
    used: AtomicUsize,
}

#[global_allocator]
static HEAP: Heap = Heap { start: OnceLock::new(), used: AtomicUsize::new(0) };

impl Heap {
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let start = (*self.start.get_or_init(|| {
            let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE | MapFlags::POPULATE);
            // SAFETY: a new anonymous mapping, at an address that the kernel picks.
            unsafe { mmap_anonymous(std::ptr::null_mut(), BLOCK, access, flags) }.ok().map(|block| block as usize)
        }))?;
        let offset = |used: usize| used.next_multiple_of(layout.align());
        let end = |used| Some(offset(used) + layout.size()).filter(|end| *end <= BLOCK && layout.align() <= PAGE);
        Some((start + offset(self.used.fetch_update(Relaxed, Relaxed, end).ok()?)) as *mut u8)
    }

    fn owns(&self, pointer: *mut u8) -> bool {
        matches!(self.start.get(), Some(&Some(start)) if (start..start + BLOCK).contains(&(pointer as usize)))
    }
}

// SAFETY: `take` hands out each byte of the page-aligned block at most once, and all else is `System`'s.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.take(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if !self.owns(pointer) {
            unsafe { System.dealloc(pointer, layout) }
        }
    }
}
