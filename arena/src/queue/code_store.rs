//! Passing submissions' code to workers, through the broker's object store.
//!
//! A coordinator puts in what a worker asks for, and it soon expires. Workers verify it by its hash, so the store is not trusted.

use std::time::Duration;

use async_nats::jetstream::{
    object_store::{Config, Object},
    stream::StorageType,
};
use tokio::{io::AsyncReadExt, sync::Mutex};

use super::broker::{Broker, PATIENCE};
use crate::{agent::clock::timeout, tournament::limits};

const BUCKET: &str = "boneyard-code";
/// A full bucket has room again after this.
const KEPT_FOR: Duration = Duration::from_secs(120);
const BUCKET_BYTES: i64 = 64 << 20;
const PUT_TIME: Duration = Duration::from_secs(60);
/// Large objects that went in together could fill the bucket with none of them whole.
static PUTTING: Mutex<()> = Mutex::const_new(());

impl Broker {
    /// A bucket that the broker's operator has made is used as it is.
    pub(super) async fn put_code(&self, hash: &str, mut bytes: &[u8]) -> Result<(), async_nats::Error> {
        let config = Config {
            bucket: BUCKET.to_owned(),
            max_age: KEPT_FOR,
            max_bytes: BUCKET_BYTES,
            storage: StorageType::Memory,
            ..Default::default()
        };
        let _turn = PUTTING.lock().await;
        let put = async {
            let bucket = match self.jetstream.get_object_store(BUCKET).await.ok() {
                Some(bucket) => bucket,
                None => self.jetstream.create_object_store(config).await?,
            };
            Ok(bucket.put(hash, &mut bytes).await.map(drop)?)
        };
        timeout(PUT_TIME, put).await.ok_or("it took too long")?
    }

    pub(super) async fn find_code(&self, hash: &str) -> Option<Object> {
        let find = async { self.jetstream.get_object_store(BUCKET).await.ok()?.get(hash).await.ok() };
        timeout(PATIENCE, find).await?
    }
}

/// `None` if it is not whole. One that expires or is replaced meanwhile just stops coming.
pub(super) async fn download(object: Object) -> Option<Vec<u8>> {
    let (mut object, mut bytes) = (object.take(limits::SUBMISSION_BYTES as u64), Vec::new());
    while timeout(2 * PATIENCE, object.read_buf(&mut bytes)).await?.ok()? > 0 {}
    Some(bytes)
}
