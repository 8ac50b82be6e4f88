//! Sending every watcher the same bytes. The generated server takes a message of its own for each, and encodes it again.

use std::{
    convert::Infallible,
    future::{Ready, ready},
    sync::Arc,
    task::{Context, Poll},
};

use boneyard_proto::{
    GrpcService,
    arena::v1::{self as pb, arena_service_server::SERVICE_NAME},
};
use prost::{Message, bytes::BufMut};
use tonic::{
    Request, Response, Status,
    body::Body,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
    codegen::{BoxFuture, BoxStream, Service, http},
    server::{Grpc, NamedService, ServerStreamingService},
};

use super::{arena::Arena, watches::View};
use crate::tournament::limits;

const WATCH: &str = "/boneyard.arena.v1.ArenaService/WatchTournament";

impl Arena {
    /// The same as [`service`](Self::service) to its callers, and cheaper for each further watcher.
    pub(super) fn broadcasting_service(&self) -> impl GrpcService + use<> {
        Broadcasting(self.clone())
    }
}

#[derive(Clone)]
struct Broadcasting(Arena);

impl NamedService for Broadcasting {
    const NAME: &str = SERVICE_NAME;
}

impl Service<http::Request<Body>> for Broadcasting {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        if request.uri().path() != WATCH {
            return self.0.service().call(request);
        }
        let watch = Watch(self.0.clone());
        let mut grpc = Grpc::new(WatchCodec).max_decoding_message_size(limits::REQUEST_BYTES);
        Box::pin(async move { Ok(grpc.server_streaming(watch, request).await) })
    }
}

struct Watch(Arena);

impl ServerStreamingService<pb::WatchTournamentRequest> for Watch {
    type Response = Arc<View>;
    type ResponseStream = BoxStream<Arc<View>>;
    type Future = Ready<Result<Response<Self::ResponseStream>, Status>>;

    fn call(&mut self, request: Request<pb::WatchTournamentRequest>) -> Self::Future {
        ready(Ok(Response::new(self.0.watch(&request))))
    }
}

struct WatchCodec;

impl Codec for WatchCodec {
    type Encode = Arc<View>;
    type Decode = pb::WatchTournamentRequest;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        Self
    }

    fn decoder(&mut self) -> Self {
        Self
    }
}

impl Encoder for WatchCodec {
    type Item = Arc<View>;
    type Error = Status;

    fn encode(&mut self, view: Arc<View>, buffer: &mut EncodeBuf) -> Result<(), Status> {
        buffer.put_slice(&view.encoded);
        Ok(())
    }
}

impl Decoder for WatchCodec {
    type Item = pb::WatchTournamentRequest;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf) -> Result<Option<Self::Item>, Status> {
        Message::decode(buffer).map(Some).map_err(|error| Status::internal(error.to_string()))
    }
}
