//! Making any call of any contract, with anyone's token.

use std::{fs, sync::LazyLock, time::Duration};

use boneyard_proto::{Address, Channel, DESCRIPTORS};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, MethodDescriptor, SerializeOptions};
use serde_json::Value;
use tokio::{runtime::Runtime, time::timeout};
use tokio_stream::StreamExt;
use tonic::{
    Code, Request, Status, Streaming,
    client::Grpc,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
};

use crate::scratch::{Scratch, Server};

/// It is there only so that a failure ends.
pub const PATIENCE: Duration = Duration::from_secs(120);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
static CONTRACTS: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let mut pool = DescriptorPool::decode(DESCRIPTORS).unwrap();
    for more in [
        tonic_health::pb::FILE_DESCRIPTOR_SET,
        tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET,
        tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET,
    ] {
        pool.decode_file_descriptor_set(more).unwrap();
    }
    pool
});

/// Those of Boneyard's contracts, of health and of reflection.
pub fn all_calls() -> Vec<MethodDescriptor> {
    CONTRACTS.services().flat_map(|service| service.methods().collect::<Vec<_>>()).collect()
}

/// The one call whose full name ends so, such as `GetGame` or `Health.Watch`.
#[track_caller]
pub fn call_named(name: &str) -> MethodDescriptor {
    let mut found = all_calls();
    found.retain(|call| format!(".{}", call.full_name()).ends_with(&format!(".{name}")));
    assert_eq!(found.len(), 1, "calls named {name}");
    found.remove(0)
}

pub fn path_of(call: &MethodDescriptor) -> String {
    format!("/{}/{}", call.parent_service().full_name(), call.name())
}

impl Scratch {
    /// Also writes the token to `NAME.token`.
    pub fn add_user(&self, name: &str, role: &str) {
        self.write(&format!("{name}.token"), self.text(&format!("user add {name} --role {role}")));
    }

    pub fn token_of(&self, name: &str) -> String {
        fs::read_to_string(self.path(&format!("{name}.token"))).unwrap().trim().to_owned()
    }

    /// One who calls with the token in `NAME.token`.
    pub fn caller(&self, server: &Server, name: &str) -> Caller {
        Caller::at(server, Some(&self.token_of(name)))
    }
}

pub struct Caller(Channel);

pub struct Answers(Streaming<DynamicMessage>);

impl Caller {
    pub fn at(server: &Server, token: Option<&str>) -> Self {
        let address: Address = server.url.parse().unwrap();
        let address = token.iter().fold(address, |address, token| address.with_token(token.parse().unwrap()));
        Self(RUNTIME.block_on(address.connect()).unwrap())
    }

    /// A call that takes a stream of requests stays open after this one.
    pub fn open(&self, name: &str, request: Value) -> Result<Answers, Status> {
        let (call, mut grpc) = (call_named(name), Grpc::new(self.0.clone()));
        let request = DynamicMessage::deserialize(call.input(), request).unwrap();
        let count = if call.is_client_streaming() { 2 } else { 1 };
        let requests = tokio_stream::once(request).chain(tokio_stream::pending()).take(count);
        RUNTIME.block_on(async {
            grpc.ready().await.unwrap();
            let answers = grpc.streaming(
                Request::new(requests),
                path_of(&call).parse().unwrap(),
                Dynamic(call.output()),
            );
            Ok(Answers(answers.await?.into_inner()))
        })
    }

    /// The first answer.
    pub fn call(&self, name: &str, request: Value) -> Result<DynamicMessage, Status> {
        Ok(self.open(name, request)?.message()?.unwrap())
    }

    /// The first answer of a call that must succeed.
    #[track_caller]
    pub fn json(&self, name: &str, request: Value) -> Value {
        let form = SerializeOptions::new().use_proto_field_name(true).stringify_64_bit_integers(false);
        self.call(name, request)
            .unwrap()
            .serialize_with_options(serde_json::value::Serializer, &form)
            .unwrap()
    }

    pub fn code(&self, name: &str, request: Value) -> Code {
        self.call(name, request).map_or_else(|status| status.code(), |_| Code::Ok)
    }

    /// Plays first moves to the end, and returns the game as it then is.
    pub fn finish_game(&self, mut game: Value) -> Value {
        while game["winner"].is_null() {
            let next = serde_json::json!({"game_id": game["id"], "turn": game["turn"].as_u64().unwrap_or(0)});
            game = self.json("PlayMove", next)["game"].take();
        }
        game
    }
}

impl Answers {
    pub fn message(&mut self) -> Result<Option<DynamicMessage>, Status> {
        RUNTIME.block_on(async { timeout(PATIENCE, self.0.message()).await.expect("no answer came") })
    }
}

#[derive(Clone)]
struct Dynamic(MessageDescriptor);

impl Codec for Dynamic {
    type Encode = DynamicMessage;
    type Decode = DynamicMessage;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        self.clone()
    }

    fn decoder(&mut self) -> Self {
        self.clone()
    }
}

impl Encoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn encode(&mut self, message: DynamicMessage, buffer: &mut EncodeBuf) -> Result<(), Status> {
        message.encode(buffer).unwrap();
        Ok(())
    }
}

impl Decoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf) -> Result<Option<DynamicMessage>, Status> {
        Ok(Some(DynamicMessage::decode(self.0.clone(), buffer).unwrap()))
    }
}
