//! Passing a page's calls on over gRPC.

use std::{convert::Infallible, sync::Arc};

use axum::{
    body::{Body, Bytes},
    extract::{Extension, Path, State},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use boneyard_proto::{
    Channel, DESCRIPTORS, advice::v1::advice_service_server, arena::v1::arena_service_server,
    league::v1::league_service_server, solver::v1::solver_service_server, user::v1::user_service_server,
};
use futures_util::{Stream, StreamExt, stream};
use prost::{Message, bytes::Buf};
use prost_reflect::{DescriptorError, DescriptorPool, DynamicMessage, MessageDescriptor};
use tonic::{
    Code, Request, Status, Streaming,
    client::Grpc,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
};

use crate::{
    guard::{ASK_THE_PAGE, Visitor},
    json::{Answer, RecentLines, error_line},
};

pub(crate) const SUBMIT: &str = "/api/boneyard.league.v1.LeagueService/Submit";
/// Room for the largest, in Base64.
pub(crate) const SUBMISSION_BYTES: usize = 24 << 20;

pub(crate) struct Services {
    contracts: DescriptorPool,
    arena: Channel,
    solver: Channel,
    adviser: Channel,
    streamed: RecentLines,
}

impl Services {
    pub fn new(arena: Channel, solver: Channel, adviser: Channel) -> Result<Self, DescriptorError> {
        Ok(Self {
            contracts: DescriptorPool::decode(DESCRIPTORS)?,
            arena,
            solver,
            adviser,
            streamed: RecentLines::default(),
        })
    }

    /// The answers, and whether there can be more than one. On the wire, a unary call is a stream of one.
    async fn call(
        &self,
        visitor: &Visitor,
        service: &str,
        method: &str,
        json: &[u8],
    ) -> Result<(Streaming<Answer>, bool), Status> {
        let unknown = || Status::unimplemented(format!("there is no call {service}/{method}"));
        let (channel, token) = match service {
            arena_service_server::SERVICE_NAME
            | league_service_server::SERVICE_NAME
            | user_service_server::SERVICE_NAME => (&self.arena, visitor.token.as_ref()),
            solver_service_server::SERVICE_NAME => {
                for_players("the solver", visitor).map(|()| (&self.solver, None))?
            }
            advice_service_server::SERVICE_NAME => {
                for_players("advice", visitor).map(|()| (&self.adviser, None))?
            }
            _ => return Err(unknown()),
        };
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

        let mut request = Request::new(request);
        token.inspect(|token| token.add_to(&mut request));
        let mut grpc = Grpc::new(channel.clone()).max_decoding_message_size(SUBMISSION_BYTES);
        grpc.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
        let path = format!("/{service}/{method}").parse().map_err(|_| unknown())?;
        let answers = grpc.server_streaming(request, path, Dynamic(contract.output())).await?;
        Ok((answers.into_inner(), contract.is_server_streaming()))
    }
}

/// What takes the server's cores is not for viewers.
fn for_players(what: &str, visitor: &Visitor) -> Result<(), Status> {
    match (visitor.is_player, &visitor.token) {
        (true, _) => Ok(()),
        (false, None) => Err(Status::unauthenticated(format!("{what} is for players; give your token"))),
        (false, Some(_)) => {
            Err(Status::permission_denied(format!("{what} is for players, and your role is viewer")))
        }
    }
}

/// A stream is a line for each message. If the browser leaves, the call is cancelled.
pub(crate) async fn call(
    State(services): State<Arc<Services>>,
    Extension(visitor): Extension<Visitor>,
    Path((service, method)): Path<(String, String)>,
    json: Bytes,
) -> Response {
    let is_for_solver = service == solver_service_server::SERVICE_NAME;
    let line = match services.call(&visitor, &service, &method, &json).await {
        Ok((answers, true)) => {
            // The arena ends its own streams, but the solver knows no users.
            let answers = if is_for_solver { while_valid(answers, visitor).boxed() } else { answers.boxed() };
            let lines = answers.then(move |answer| {
                let services = services.clone();
                async move { services.streamed.line(answer?).await }
            });
            let body =
                Body::from_stream(lines.map(|line| Ok::<_, Infallible>(line.unwrap_or_else(error_line))));
            return ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response();
        }
        Ok((mut answers, false)) => match answers.next().await {
            Some(Ok(answer)) => answer.into_line().await,
            Some(Err(status)) => Err(status),
            None => Err(Status::internal("there was no answer")),
        },
        Err(status) => Err(status),
    };
    // A solver that refuses a player has refused our own token, which none of theirs would mend.
    if visitor.may_sign_in
        && !(is_for_solver && visitor.is_player)
        && let Err(status) = &line
        && status.code() == Code::Unauthenticated
    {
        let json = [(header::CONTENT_TYPE, "application/json")];
        return (StatusCode::UNAUTHORIZED, ASK_THE_PAGE, json, error_line(status.clone())).into_response();
    }
    let code = line.as_ref().map_or_else(|status| http_status(status.code()), |_| StatusCode::OK);
    (code, [(header::CONTENT_TYPE, "application/json")], line.unwrap_or_else(error_line)).into_response()
}

fn while_valid(answers: Streaming<Answer>, visitor: Visitor) -> impl Stream<Item = Result<Answer, Status>> {
    stream::unfold(Some((answers, Box::pin(visitor.voided()))), |state| async {
        let (mut answers, mut voided) = state?;
        tokio::select! {
            refusal = &mut voided => Some((Err(refusal), None)),
            answer = answers.next() => Some((answer?, Some((answers, voided)))),
        }
    })
}

/// It has a route of its own, since no other request may be so large.
pub(crate) async fn submit(
    services: State<Arc<Services>>,
    visitor: Extension<Visitor>,
    json: Bytes,
) -> Response {
    // The arena will refuse a viewer, so theirs is not worth the time and memory of parsing.
    let json = if visitor.is_player { json } else { Bytes::from_static(b"{}") };
    call(services, visitor, Path((league_service_server::SERVICE_NAME.to_owned(), "Submit".to_owned())), json)
        .await
}

fn http_status(code: Code) -> StatusCode {
    match code {
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => StatusCode::BAD_REQUEST,
        Code::PermissionDenied => StatusCode::FORBIDDEN,
        Code::NotFound | Code::Unimplemented => StatusCode::NOT_FOUND,
        Code::AlreadyExists | Code::Aborted => StatusCode::CONFLICT,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::BAD_GATEWAY,
    }
}

/// A codec for any message, whose answers are of this type.
#[derive(Clone)]
struct Dynamic(MessageDescriptor);

impl Codec for Dynamic {
    type Encode = DynamicMessage;
    type Decode = Answer;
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
    type Item = Answer;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf) -> Result<Option<Answer>, Status> {
        Ok(Some(Answer { kind: self.0.clone(), encoded: buffer.copy_to_bytes(buffer.remaining()) }))
    }
}
