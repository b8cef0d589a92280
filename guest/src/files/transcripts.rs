//! The guest's side of the looks in `wit/observe.wit`. One that the host has not yet made voids the round.

use crate::wit::observe::{Lines, Listing, Look, Search, Sight, Span};
use std::cell::RefCell;

pub struct Transcripts<'a> {
    /// None for a host that makes no looks.
    seen: Option<&'a [Sight]>,
    asked: RefCell<Vec<Look>>,
}

impl<'a> Transcripts<'a> {
    pub fn new(seen: Option<&'a [Sight]>) -> Self {
        Self { seen, asked: RefCell::default() }
    }

    pub fn waiting(&self) -> bool {
        !self.asked.borrow().is_empty()
    }

    pub fn into_looks(self) -> Vec<Look> {
        self.asked.into_inner()
    }

    fn sight(&self, look: Look) -> Option<&'a Sight> {
        let sight = self.seen?.iter().find(|sight| sight.look == look);
        if sight.is_none() && !self.asked.borrow().contains(&look) {
            self.asked.borrow_mut().push(look);
        }
        sight
    }

    /// The whole lines in the last `most` bytes between the two offsets.
    pub fn read(&self, path: &str, start: u64, end: Option<u64>, most: u32) -> Option<&'a Lines> {
        let span = Span { start, end, most };
        self.sight(Look { path: path.into(), span: Some(span), search: None })?.lines.as_ref()
    }

    pub fn find(&self, folder: &str, ending: &str, depth: u8) -> Option<&'a Listing> {
        let search = Search { ending: ending.into(), depth };
        self.sight(Look { path: folder.into(), span: None, search: Some(search) })?.listing.as_ref()
    }
}
