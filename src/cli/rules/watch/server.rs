//! HTTP for the playground: on loopback, to its own page alone, and within limits.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderMap, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::sync::Semaphore;

use crate::base::limits::WEB_REQUEST_BYTES;

const CONNECTIONS: usize = 64;
/// A connection serves one request, and is given this long for it.
const PATIENCE: Duration = Duration::from_secs(60);

/// A page at `/`, and calls that it posts to other paths. Each may take its time.
pub(super) trait Site: Send + Sync + 'static {
    fn page(&self) -> String;
    fn call(&self, path: &str, body: &[u8]) -> Result<serde_json::Value, StatusCode>;
}

pub(super) fn listen(port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
}

/// Serves until the process is ended.
pub(super) fn serve(listener: TcpListener, site: impl Site) -> io::Result<Infallible> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    let (site, seats) = (Arc::new(site), Arc::new(Semaphore::new(CONNECTIONS)));
    listener.set_nonblocking(true)?;
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let seat = seats.clone().acquire_owned().await;
            // A client that left before it was taken up is no reason to stop.
            let Ok((stream, _)) = listener.accept().await else {
                continue;
            };
            let site = site.clone();
            tokio::spawn(async move {
                let service = service_fn(|request| respond(request, site.clone()));
                let mut http = http1::Builder::new();
                http.keep_alive(false).max_buf_size(WEB_REQUEST_BYTES.0);
                let _ = tokio::time::timeout(
                    PATIENCE,
                    http.serve_connection(TokioIo::new(stream), service),
                )
                .await;
                drop(seat);
            });
        }
    })
}

async fn respond(
    request: Request<Incoming>,
    site: Arc<impl Site>,
) -> Result<Response<Full<Bytes>>, Infallible> {
    let (status, (kind, body)) = match answer(request, site).await {
        Ok(content) => (StatusCode::OK, content),
        Err(status) => (status, ("text/plain", status.to_string())),
    };
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
    ];
    response
        .headers_mut()
        .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    Ok(response)
}

/// The type of the content, and the content.
async fn answer(
    request: Request<Incoming>,
    site: Arc<impl Site>,
) -> Result<(&'static str, String), StatusCode> {
    let (head, body) = request.into_parts();
    if !is_own(&head.headers) {
        return Err(StatusCode::FORBIDDEN);
    }
    if body.size_hint().lower() > WEB_REQUEST_BYTES.1 as u64 {
        return Err(StatusCode::PAYLOAD_TOO_LARGE);
    }
    let body = Limited::new(body, WEB_REQUEST_BYTES.1).collect().await;
    let body = body.map_err(|_| StatusCode::PAYLOAD_TOO_LARGE)?.to_bytes();
    let work = move || match (head.method, head.uri.path()) {
        (Method::GET | Method::HEAD, "/") => Ok(("text/html; charset=utf-8", site.page())),
        (Method::GET | Method::HEAD, _) => Err(StatusCode::NOT_FOUND),
        (Method::POST, path) => Ok(("application/json", site.call(path, &body)?.to_string())),
        _ => Err(StatusCode::METHOD_NOT_ALLOWED),
    };
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or(Err(StatusCode::INTERNAL_SERVER_ERROR))
}

/// Another site may point a name of its own at loopback, or post from its own page. Any port will do: it may be forwarded.
fn is_own(headers: &HeaderMap) -> bool {
    let host = headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok())
        .unwrap_or_default();
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = name.map_or(host, |(name, _)| name);
    let mut origins = headers.get_all(header::ORIGIN).iter();
    ["127.0.0.1", "localhost"].contains(&name)
        && origins.all(|origin| *origin == *format!("http://{host}"))
}
