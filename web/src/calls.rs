//! Passing a page's calls on over gRPC. Messages have protobuf's JSON form, with the contracts' field names.

use std::{convert::Infallible, sync::Arc};

use axum::{
    body::{Body, Bytes},
    extract::{Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use boneyard_proto::{
    Channel, DESCRIPTORS, arena::v1::arena_service_server, solver::v1::solver_service_server, status::explain,
};
use futures_util::StreamExt;
use prost::Message;
use prost_reflect::{DescriptorError, DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions};
use serde_json::json;
use tonic::{
    Code, Request, Status, Streaming,
    client::Grpc,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
};

const AS_IN_THE_CONTRACTS: SerializeOptions =
    SerializeOptions::new().use_proto_field_name(true).skip_default_fields(false);

pub(crate) struct Services {
    contracts: DescriptorPool,
    channels: [(&'static str, Channel); 2],
}

impl Services {
    pub fn new(arena: Channel, solver: Channel) -> Result<Self, DescriptorError> {
        let channels =
            [(arena_service_server::SERVICE_NAME, arena), (solver_service_server::SERVICE_NAME, solver)];
        Ok(Self { contracts: DescriptorPool::decode(DESCRIPTORS)?, channels })
    }

    /// The answers, and whether there can be more than one. On the wire, a unary call is a stream of one.
    async fn call(
        &self,
        service: &str,
        method: &str,
        json: &[u8],
    ) -> Result<(Streaming<DynamicMessage>, bool), Status> {
        let unknown = || Status::unimplemented(format!("there is no call {service}/{method}"));
        let (_, channel) = self.channels.iter().find(|(name, _)| *name == service).ok_or_else(unknown)?;
        let contract = self.contracts.get_service_by_name(service).ok_or_else(unknown)?;
        let contract = contract.methods().find(|listed| listed.name() == method).ok_or_else(unknown)?;
        let request =
            DynamicMessage::deserialize(contract.input(), &mut serde_json::Deserializer::from_slice(json))
                .map_err(|error| {
                    Status::invalid_argument(format!(
                        "the request is not a {}: {error}",
                        contract.input().name()
                    ))
                })?;

        let mut grpc = Grpc::new(channel.clone());
        grpc.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
        let path = format!("/{service}/{method}").parse().map_err(|_| unknown())?;
        let answers = grpc.server_streaming(Request::new(request), path, Dynamic(contract.output())).await?;
        Ok((answers.into_inner(), contract.is_server_streaming()))
    }
}

/// A stream is a line for each message. If the browser leaves, the call is cancelled.
pub(crate) async fn call(
    State(services): State<Arc<Services>>,
    Path((service, method)): Path<(String, String)>,
    json: Bytes,
) -> Response {
    let answer = match services.call(&service, &method, &json).await {
        Ok((answers, true)) => {
            let lines = Body::from_stream(answers.map(|answer| Ok::<_, Infallible>(line(answer))));
            return ([(header::CONTENT_TYPE, "application/x-ndjson")], lines).into_response();
        }
        Ok((mut answers, false)) => {
            answers.next().await.unwrap_or_else(|| Err(Status::internal("there was no answer")))
        }
        Err(status) => Err(status),
    };
    let code = answer.as_ref().map_or_else(|status| http_status(status.code()), |_| StatusCode::OK);
    (code, [(header::CONTENT_TYPE, "application/json")], line(answer)).into_response()
}

fn line(answer: Result<DynamicMessage, Status>) -> String {
    let json = answer.and_then(|message| {
        let json = message.serialize_with_options(serde_json::value::Serializer, &AS_IN_THE_CONTRACTS);
        json.map_err(|error| Status::internal(error.to_string()))
    });
    let error =
        |status: Status| json!({"error": {"code": status.code() as i32, "message": explain(&status)}});
    format!("{}\n", json.unwrap_or_else(error))
}

fn http_status(code: Code) -> StatusCode {
    match code {
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => StatusCode::BAD_REQUEST,
        Code::NotFound | Code::Unimplemented => StatusCode::NOT_FOUND,
        Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_GATEWAY,
    }
}

/// A codec for any message, which decodes answers of this type.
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
        message.encode(buffer).map_err(|error| Status::internal(error.to_string()))
    }
}

impl Decoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf) -> Result<Option<DynamicMessage>, Status> {
        DynamicMessage::decode(self.0.clone(), buffer)
            .map(Some)
            .map_err(|error| Status::internal(error.to_string()))
    }
}
