//! An observation as JSON.

use std::sync::LazyLock;

use boneyard_proto::{DESCRIPTORS, dominoes::v1::Observation};
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions};
use serde::{Serialize, Serializer, ser::Error};

static CONTRACT: LazyLock<MessageDescriptor> = LazyLock::new(|| {
    let contracts = DescriptorPool::decode(DESCRIPTORS).expect("the build has checked the contracts");
    contracts.get_message_by_name("boneyard.dominoes.v1.Observation").expect("the contracts have it")
});

/// `random` is below 2^53, so it can be a number.
const FORM: SerializeOptions = SerializeOptions::new()
    .use_proto_field_name(true)
    .skip_default_fields(false)
    .stringify_64_bit_integers(false);

/// Protobuf's own JSON form, with the contract's field names, so that any protobuf library reads it back.
pub struct ObservationJson<'a>(pub &'a Observation);

impl Serialize for ObservationJson<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut message = DynamicMessage::new(CONTRACT.clone());
        message.transcode_from(self.0).map_err(S::Error::custom)?;
        message.serialize_with_options(serializer, &FORM)
    }
}
