//! Cutting a long list into pages.

use boneyard_proto::status::invalid;
use prost::Message;
use tonic::Status;

use crate::{store::error::StoreError, tournament::limits};

const DEFAULT_PAGE_SIZE: u32 = 100;

/// A page being filled. Its token is the key of the first item that did not fit.
pub(crate) struct Page<T> {
    pub size: usize,
    skips_damaged: bool,
    bytes: usize,
    pub items: Vec<T>,
    /// The keys of the items that were skipped. Each counts towards the size.
    pub damaged: Vec<u64>,
    pub next_token: String,
}

impl<T: Message> Page<T> {
    pub fn new(size: u32, skips_damaged: bool) -> Self {
        Self {
            size: page_size(size),
            skips_damaged,
            bytes: 0,
            items: Vec::new(),
            damaged: Vec::new(),
            next_token: String::new(),
        }
    }

    /// Returns whether there was room.
    pub fn add(&mut self, key: u64, item: Result<T, StoreError>) -> Result<bool, StoreError> {
        self.bytes += item.as_ref().map_or(0, T::encoded_len);
        let taken = self.items.len() + self.damaged.len();
        if taken > 0 && (taken >= self.size || self.bytes > limits::PAGE_BYTES) {
            self.next_token = key.to_string();
            return Ok(false);
        }
        match item {
            Err(StoreError::Damaged(_)) if self.skips_damaged => self.damaged.push(key),
            item => self.items.push(item?),
        }
        Ok(true)
    }
}

pub(crate) fn page_start(token: &str) -> Result<Option<u64>, Status> {
    let start = (!token.is_empty()).then(|| token.parse());
    start.transpose().map_err(|_| bad_token())
}

pub(crate) fn page_size(wanted: u32) -> usize {
    (if wanted == 0 { DEFAULT_PAGE_SIZE } else { wanted.min(limits::PAGE_SIZE) }) as usize
}

pub(crate) fn bad_token() -> Status {
    invalid("page_token", "must be empty, or the next_page_token of an earlier answer")
}
