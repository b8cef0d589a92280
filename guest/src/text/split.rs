//! Cuts a JSON object or array into its parts. This is the only pass over text that is never read, so it checks
//! no more than the nesting, and crosses strings 16 bytes at a time.

pub const MAX_DEPTH: usize = 128;

pub enum Fault {
    Malformed,
    TooDeep,
}

/// Calls `part` with each item of an array, or each key and value of an object in turn.
pub fn split<'a>(text: &'a str, brackets: [u8; 2], part: &mut dyn FnMut(&'a str)) -> Result<(), Fault> {
    let text = text.trim_ascii();
    let (bytes, mut start, mut at, mut depth) = (text.as_bytes(), 1, 1, 1);
    if bytes.len() < 2 || [bytes[0], bytes[bytes.len() - 1]] != brackets {
        return Err(Fault::Malformed);
    }
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'"' => at = closing_quote(bytes, at + 1).ok_or(Fault::Malformed)?,
            b'[' | b'{' if depth == MAX_DEPTH => return Err(Fault::TooDeep),
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth > 1 => depth -= 1,
            b']' | b'}' => {
                Some(text[start..at].trim_ascii()).filter(|last| !last.is_empty()).map(part);
                return if at + 1 == bytes.len() { Ok(()) } else { Err(Fault::Malformed) };
            }
            b',' | b':' if depth == 1 => part(text[std::mem::replace(&mut start, at + 1)..at].trim_ascii()),
            _ => {}
        }
        at += 1;
    }
    Err(Fault::Malformed)
}

fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = next_candidate(bytes, at);
        match bytes.get(at)? {
            b'"' if bytes[..at].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 0 => return Some(at),
            _ => at += 1,
        }
    }
}

/// Passes over bytes that cannot close a string: all but quotes, and quotes that follow a single backslash.
#[cfg(target_feature = "simd128")]
fn next_candidate(bytes: &[u8], mut at: usize) -> usize {
    use std::arch::wasm32::{u8x16_bitmask, u8x16_eq, u8x16_splat, v128_andnot, v128_load};
    while at >= 2 && at + 16 <= bytes.len() {
        // SAFETY: the loop's condition keeps each 16 bytes inside the slice, and the load needs no alignment.
        let [here, before, earlier] = unsafe {
            let here = bytes.as_ptr().add(at);
            [v128_load(here.cast()), v128_load(here.sub(1).cast()), v128_load(here.sub(2).cast())]
        };
        let escaped = v128_andnot(u8x16_eq(before, u8x16_splat(b'\\')), u8x16_eq(earlier, u8x16_splat(b'\\')));
        match u8x16_bitmask(v128_andnot(u8x16_eq(here, u8x16_splat(b'"')), escaped)) {
            0 => at += 16,
            found => return at + found.trailing_zeros() as usize,
        }
    }
    at
}

#[cfg(not(target_feature = "simd128"))]
fn next_candidate(_: &[u8], at: usize) -> usize {
    at
}
