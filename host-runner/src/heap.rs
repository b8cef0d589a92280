//! Loading the component makes thousands of small allocations, and a hook ends a millisecond later. So the first
//! ones are cut from a block that the kernel fills in one go, and that is never freed.

use rustix::mm::{MapFlags, ProtFlags, mmap_anonymous};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// About what a hook uses.
const BLOCK: usize = 416 << 10;

#[derive(Default)]
struct Heap {
    /// The block's address, unless mapping it failed.
    start: OnceLock<Option<usize>>,
    used: AtomicUsize,
}

#[global_allocator]
static HEAP: Heap = Heap { start: OnceLock::new(), used: AtomicUsize::new(0) };

impl Heap {
    fn cut(&self, layout: Layout) -> Option<*mut u8> {
        let start = (*self.start.get_or_init(|| {
            let (access, flags) = (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE | MapFlags::POPULATE);
            // SAFETY: a new anonymous mapping, at an address that the kernel picks.
            unsafe { mmap_anonymous(std::ptr::null_mut(), BLOCK, access, flags) }.ok().map(|block| block as usize)
        }))?;
        let offset = |used: usize| (start + used).next_multiple_of(layout.align()) - start;
        let end = |used| offset(used).checked_add(layout.size()).filter(|end| *end <= BLOCK);
        Some((start + offset(self.used.fetch_update(Relaxed, Relaxed, end).ok()?)) as *mut u8)
    }

    fn owns(&self, pointer: *mut u8) -> bool {
        matches!(self.start.get(), Some(&Some(start)) if (start..start + BLOCK).contains(&pointer.addr()))
    }
}

// SAFETY: `cut` hands out each byte of the block at most once. Any other pointer came from `System`, and goes back.
unsafe impl GlobalAlloc for Heap {
    // Inlined, these two add 230 KB to the program.
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.cut(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if !self.owns(pointer) {
            unsafe { System.dealloc(pointer, layout) }
        }
    }

    /// The system can grow a large payload without copying it.
    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            if !self.owns(old) {
                return System.realloc(old, layout, size);
            }
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                new.copy_from_nonoverlapping(old, layout.size().min(size));
            }
            new
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allocations_are_aligned_and_keep_their_bytes_as_they_outgrow_the_block() {
        let heap = Heap::default();
        let layout = |number: usize, times| Layout::from_size_align(number * 37 * times, 1 << (number % 14)).unwrap();
        // SAFETY: each pointer is used within its layout, and freed once.
        unsafe {
            let fill = |number| {
                let pointer = heap.alloc(layout(number, 1));
                pointer.write_bytes(number as u8, layout(number, 1).size());
                (number, pointer)
            };
            let first: Vec<_> = (1..100).map(fill).collect();
            assert!(first.iter().all(|(_, pointer)| heap.owns(*pointer)));
            let mut grown = first.clone();
            for times in 1..3 {
                for (number, pointer) in &mut grown {
                    *pointer = heap.realloc(*pointer, layout(*number, times), layout(*number, times + 1).size());
                }
            }
            assert!(!heap.owns(grown[98].1));
            for (number, pointer) in grown {
                assert!(pointer.addr().is_multiple_of(layout(number, 1).align()));
                assert!(std::slice::from_raw_parts(pointer, number * 37).iter().all(|byte| *byte == number as u8));
                heap.dealloc(pointer, layout(number, 3));
            }
        }
    }
}
