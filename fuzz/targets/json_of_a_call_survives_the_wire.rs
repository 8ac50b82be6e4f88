//! A line names a request, and the rest is its JSON, which is read as the pages' server reads it.
#![no_main]

use std::sync::LazyLock;

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage};

static CONTRACTS: LazyLock<DescriptorPool> =
    LazyLock::new(|| DescriptorPool::decode(boneyard_proto::DESCRIPTORS).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((name, json)) = text.split_once('\n') else { return };
    let Some(kind) = CONTRACTS.get_message_by_name(&format!("boneyard.{name}Request")) else { return };
    let mut json = serde_json::Deserializer::from_str(json);
    let Ok(request) = DynamicMessage::deserialize(kind.clone(), &mut json) else { return };
    let sent = request.encode_to_vec();
    assert_eq!(DynamicMessage::decode(kind, &*sent).unwrap().encode_to_vec(), sent);
});
