//! A stand-in for the broker and its object store. It has no connection.

use std::{collections::VecDeque, sync::Arc};

use async_nats::{RequestErrorKind, Subject};
use boneyard_proto::{metrics::Scrape, queue::v1 as pb};
use parking_lot::Mutex;
use prost::{Message, bytes::Bytes};

#[derive(Clone, Default)]
pub struct Broker {
    pub client: Client,
    /// What the next requests are answered with.
    pub answers: Arc<Mutex<VecDeque<pb::Directions>>>,
    pub last_request: Arc<Mutex<Vec<u8>>>,
}

#[derive(Clone, Default)]
pub struct Client(pub usize);

impl Client {
    pub fn max_payload(&self) -> usize {
        self.0
    }
}

impl Broker {
    pub fn is_connected(&self) -> bool {
        true
    }

    pub fn measure(&self, _: &mut Scrape) {}

    pub async fn request(&self, _subject: String, payload: Vec<u8>) -> Result<Bytes, RequestErrorKind> {
        *self.last_request.lock() = payload;
        Ok(self.answers.lock().pop_front().unwrap_or_default().encode_to_vec().into())
    }

    pub async fn publish(&self, _: Subject, _payload: Vec<u8>) {}

    pub async fn put_code(&self, _hash: &str, _bytes: &[u8]) -> Result<(), async_nats::Error> {
        Ok(())
    }

    pub async fn find_code(&self, _hash: &str) -> Option<Vec<u8>> {
        None
    }
}

pub async fn download(object: Vec<u8>) -> Option<Vec<u8>> {
    Some(object)
}
