//! Passing submissions' code to workers, through the broker's object store.
//!
//! A coordinator puts in what a worker asks for, and it soon expires. Workers verify it by its hash, so the store is not trusted.

use std::time::Duration;

use async_nats::jetstream::{object_store::Config, stream::StorageType};
use tokio::io::AsyncReadExt;

use super::broker::Broker;
use crate::{agent::clock::timeout, tournament::limits};

const BUCKET: &str = "boneyard-code";
/// A full bucket has room again after this.
const KEPT_FOR: Duration = Duration::from_secs(120);
const BUCKET_BYTES: i64 = 64 << 20;
const TRANSFER_TIME: Duration = Duration::from_secs(60);

impl Broker {
    pub(super) async fn put_code(&self, hash: &str, mut bytes: &[u8]) -> Result<(), async_nats::Error> {
        let config = Config {
            bucket: BUCKET.to_owned(),
            max_age: KEPT_FOR,
            max_bytes: BUCKET_BYTES,
            storage: StorageType::Memory,
            ..Default::default()
        };
        let put = async {
            Ok(self.jetstream.create_object_store(config).await?.put(hash, &mut bytes).await.map(drop)?)
        };
        timeout(TRANSFER_TIME, put).await.ok_or("it took too long")?
    }

    /// `None` if it is not there, or not whole.
    pub(super) async fn get_code(&self, hash: &str) -> Option<Vec<u8>> {
        let get = async {
            let (object, mut bytes) =
                (self.jetstream.get_object_store(BUCKET).await.ok()?.get(hash).await.ok()?, Vec::new());
            object.take(limits::SUBMISSION_BYTES as u64).read_to_end(&mut bytes).await.ok()?;
            Some(bytes)
        };
        timeout(TRANSFER_TIME, get).await?
    }
}
