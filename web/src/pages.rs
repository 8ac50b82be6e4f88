//! The files of the pages, which are part of the binary.

use axum::{
    Router,
    http::{StatusCode, header},
    response::Html,
    routing::get,
};

/// Every page is this one. Its script looks at the address.
const SHELL: Html<&str> = Html(include_str!("../static/index.html"));
const PAGES: [&str; 12] = [
    "/",
    "/tournaments/{id}",
    "/tournaments/{id}/matches/{number}",
    "/play",
    "/play/{id}",
    "/rules",
    "/pegs",
    "/leagues",
    "/leagues/{league}",
    "/leagues/{league}/entries/{entry}",
    "/users",
    "/sign-in",
];

/// The route and the text of each script, style sheet and picture.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

pub(crate) fn routes() -> Router {
    let router = Router::new().fallback((StatusCode::NOT_FOUND, SHELL));
    let router = PAGES.into_iter().fold(router, |router, path| router.route(path, get(SHELL)));
    FILES.iter().fold(router, |router, &(path, text)| {
        let kind = match path.rsplit('.').next() {
            Some("css") => "text/css; charset=utf-8",
            Some("svg") => "image/svg+xml",
            _ => "text/javascript; charset=utf-8",
        };
        router.route(path, get(([(header::CONTENT_TYPE, kind)], text)))
    })
}
