//! Keeping other sites' pages away from the server.

use std::net::IpAddr;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

const RESPONSE_HEADERS: [(header::HeaderName, &str); 3] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

/// Another site can point a name of its own at this machine, but not a number or `localhost`. The
/// port is left free, for those who come through a tunnel.
fn is_our_host(host: &str, is_local: bool) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
    let address = authority.host().trim_matches(['[', ']']).parse::<IpAddr>();
    authority.host().eq_ignore_ascii_case("localhost")
        || address.is_ok_and(|address| address.is_loopback() || !is_local)
}

fn is_ours(headers: &HeaderMap, is_local: bool) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else { return false };
    is_our_host(host, is_local)
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == format!("http://{host}"))
}

pub(crate) async fn guard(State(is_local): State<bool>, request: Request, next: Next) -> Response {
    let mut response = match is_ours(request.headers(), is_local) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "This board answers only its own page, at localhost or a numeric address.")
            .into_response(),
    };
    response.headers_mut().extend(RESPONSE_HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
