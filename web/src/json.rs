//! Answers as lines of protobuf's JSON form, with the contracts' field names.

use std::{collections::VecDeque, sync::Arc};

use axum::body::Bytes;
use boneyard_proto::status::explain;
use prost_reflect::{DynamicMessage, MessageDescriptor, SerializeOptions};
use serde_json::json;
use tokio::{
    sync::{Mutex, OnceCell},
    task::spawn_blocking,
};
use tonic::Status;

const AS_IN_THE_CONTRACTS: SerializeOptions =
    SerializeOptions::new().use_proto_field_name(true).skip_default_fields(false);

/// One for each tournament that an arena can run at once.
const REMEMBERED: usize = 16;

/// A message as it came.
#[derive(Clone, PartialEq)]
pub(crate) struct Answer {
    pub kind: MessageDescriptor,
    pub encoded: Bytes,
}

impl Answer {
    /// A large tournament takes long enough to hold up the runs that share the async runtime.
    pub async fn into_line(self) -> Result<Bytes, Status> {
        let convert = move || {
            let message = DynamicMessage::decode(self.kind, self.encoded).map_err(internal)?;
            let json = message.serialize_with_options(serde_json::value::Serializer, &AS_IN_THE_CONTRACTS);
            Ok(format!("{}\n", json.map_err(internal)?).into())
        };
        spawn_blocking(convert).await.map_err(internal)?
    }
}

pub(crate) fn error_line(status: Status) -> Bytes {
    format!("{}\n", json!({"error": {"code": status.code() as i32, "message": explain(&status)}})).into()
}

fn internal(error: impl ToString) -> Status {
    Status::internal(error.to_string())
}

/// The lines of the latest answers. All who watch a tournament get the same answers, so each is converted once.
#[derive(Default)]
pub(crate) struct RecentLines(Mutex<VecDeque<(Answer, Arc<OnceCell<Bytes>>)>>);

impl RecentLines {
    pub async fn line(&self, answer: Answer) -> Result<Bytes, Status> {
        self.cell(&answer).await.get_or_try_init(|| answer.into_line()).await.cloned()
    }

    async fn cell(&self, answer: &Answer) -> Arc<OnceCell<Bytes>> {
        let mut recent = self.0.lock().await;
        if let Some((_, cell)) = recent.iter().find(|(known, _)| known == answer) {
            return cell.clone();
        }
        let cell = Arc::<OnceCell<Bytes>>::default();
        recent.push_front((answer.clone(), cell.clone()));
        recent.truncate(REMEMBERED);
        cell
    }
}

#[cfg(test)]
mod tests {
    use boneyard_proto::{DESCRIPTORS, arena::v1::GetTournamentRequest};
    use prost::Message;
    use prost_reflect::DescriptorPool;

    use super::*;

    #[tokio::test]
    async fn equal_answers_share_one_line_until_it_is_forgotten() {
        let kind = DescriptorPool::decode(DESCRIPTORS).unwrap();
        let kind = kind.get_message_by_name("boneyard.arena.v1.GetTournamentRequest").unwrap();
        let recent = RecentLines::default();
        let line = async |tournament_id| {
            let encoded = GetTournamentRequest { tournament_id }.encode_to_vec().into();
            recent.line(Answer { kind: kind.clone(), encoded }).await.unwrap()
        };
        let (first, second) = tokio::join!(line(0), line(0));
        assert_eq!(first.as_ptr(), second.as_ptr());
        for id in 1..=REMEMBERED as u64 {
            assert_eq!(line(id).await, format!("{{\"tournament_id\":\"{id}\"}}\n"));
        }
        assert_ne!(line(0).await.as_ptr(), first.as_ptr());
    }
}
