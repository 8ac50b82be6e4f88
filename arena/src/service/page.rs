//! Cutting a long list into pages.

use boneyard_proto::status::invalid;
use prost::Message;
use tonic::Status;

use crate::tournament::limits;

const DEFAULT_PAGE_SIZE: u32 = 100;

/// A page being filled. Its token is the key of the first item that did not fit.
pub(crate) struct Page<T> {
    pub size: usize,
    bytes: usize,
    pub items: Vec<T>,
    pub next_token: String,
}

impl<T: Message> Page<T> {
    pub fn new(size: u32) -> Self {
        let size = if size == 0 { DEFAULT_PAGE_SIZE } else { size.min(limits::PAGE_SIZE) };
        Self { size: size as usize, bytes: 0, items: Vec::new(), next_token: String::new() }
    }

    /// Returns whether there was room.
    pub fn add(&mut self, key: u64, item: T) -> bool {
        self.bytes += item.encoded_len();
        let fits = self.items.is_empty() || self.items.len() < self.size && self.bytes <= limits::PAGE_BYTES;
        if fits {
            self.items.push(item);
        } else {
            self.next_token = key.to_string();
        }
        fits
    }
}

pub(crate) fn page_start(token: &str) -> Result<Option<u64>, Status> {
    let start = (!token.is_empty()).then(|| token.parse());
    start
        .transpose()
        .map_err(|_| invalid("page_token", "must be empty, or the next_page_token of an earlier answer"))
}
