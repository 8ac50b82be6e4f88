//! The files of the pages, which are part of the binary.

use axum::{
    Router,
    http::{StatusCode, header},
    response::Html,
    routing::get,
};

/// Every page is this one. Its script looks at the address.
const SHELL: Html<&str> = Html(include_str!("../static/index.html"));
const PAGES: [&str; 6] =
    ["/", "/tournaments/{id}", "/tournaments/{id}/matches/{number}", "/play", "/play/{id}", "/pegs"];

macro_rules! files {
    ($($kind:literal: $($name:literal)*;)*) => {
        &[$($(($kind, concat!("/static/", $name), include_str!(concat!("../static/", $name)))),*),*]
    };
}

/// The type, the route and the text of each.
const FILES: &[(&str, &str, &str)] = files! {
    "image/svg+xml": "icon.svg";
    "text/css; charset=utf-8": "style.css" "dominoes/style.css" "pegs/style.css" "tournaments/style.css";
    "text/javascript; charset=utf-8":
        "api.js" "dom.js" "fields.js" "main.js" "text.js"
        "dominoes/game.js" "dominoes/line.js" "dominoes/play.js" "dominoes/positions.js" "dominoes/replay.js"
        "dominoes/table.js" "dominoes/tile.js"
        "pegs/advice.js" "pegs/board.js" "pegs/page.js" "pegs/puzzle.js" "pegs/searches.js" "pegs/setup.js"
        "tournaments/cross.js" "tournaments/faults.js" "tournaments/list.js" "tournaments/page.js"
        "tournaments/standings.js" "tournaments/state.js" "tournaments/verdict.js";
};

pub(crate) fn routes() -> Router {
    let router = Router::new().fallback((StatusCode::NOT_FOUND, SHELL));
    let router = PAGES.into_iter().fold(router, |router, path| router.route(path, get(SHELL)));
    FILES.iter().fold(router, |router, &(kind, path, text)| {
        router.route(path, get(([(header::CONTENT_TYPE, kind)], text)))
    })
}
