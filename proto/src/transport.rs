//! tonic's channel, made safe against what a server sends.

use std::task::{Context, Poll};

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use http_body_util::BodyExt;
use tonic::{
    Status,
    body::Body,
    codegen::{
        BoxFuture, Service,
        http::{HeaderMap, Request, Response},
    },
    transport,
};

/// As tonic reads binary headers.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// It drops a status's details if they are not base64, on which tonic 0.14 panics.
#[derive(Clone, Debug)]
pub struct Transport(pub(crate) transport::Channel);

impl Service<Request<Body>> for Transport {
    type Response = Response<Body>;
    type Error = transport::Error;
    type Future = BoxFuture<Self::Response, Self::Error>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.0.poll_ready(context)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let response = self.0.call(request);
        Box::pin(async move {
            let mut response = response.await?;
            drop_bad_details(response.headers_mut());
            Ok(response.map(|body| {
                Body::new(body.map_frame(|mut frame| {
                    frame.trailers_mut().into_iter().for_each(drop_bad_details);
                    frame
                }))
            }))
        })
    }
}

fn drop_bad_details(headers: &mut HeaderMap) {
    if headers.get_all(Status::GRPC_STATUS_DETAILS).iter().any(|details| BASE64.decode(details).is_err()) {
        headers.remove(Status::GRPC_STATUS_DETAILS);
    }
}
