//! HTTP on loopback: who may ask, the page's files, and answers that stream.

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use http_body_util::{BodyExt, Either, Full, Limited};
use hyper::body::{Body, Bytes, Frame, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use include_dir::{Dir, include_dir};

use super::Workbench;
use super::job::{self, Lines};
use super::routes::handler;
use crate::error::{Error, Result, bail};
use crate::text::{MAX_SOURCE_BYTES, bytes};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/explore/page");

/// A game, a rule and a map, with room for their escapes.
const MAX_REQUEST_BYTES: usize = 4 * MAX_SOURCE_BYTES;
/// Accepting fails while descriptors are short.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(50);

const CONTENT_TYPES: [(&str, &str); 4] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
];

const SAFETY_HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
    ),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cache-control", "no-store"),
];

type HttpReply = Response<Either<Full<Bytes>, Lines>>;

pub struct Server {
    listener: TcpListener,
    credentials: Credentials,
}

/// What a request must name.
struct Credentials {
    port: u16,
    secret: String,
}

impl Server {
    /// With port 0, on any that is free.
    pub fn bind(port: u16) -> Result<Server> {
        let refused = |cause| {
            Error::new(format!("cannot listen on port {port}: {cause}; choose another --port"))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refused)?;
        let port = listener.local_addr().map_err(refused)?.port();
        let mut secret = [0; 16];
        if let Err(cause) = getrandom::fill(&mut secret) {
            bail!("the system gives no random numbers for the address's secret: {cause}");
        }
        let secret = format!("{:032x}", u128::from_ne_bytes(secret));
        Ok(Server { listener, credentials: Credentials { port, secret } })
    }

    pub fn address(&self) -> String {
        let Credentials { port, secret } = &self.credentials;
        format!("http://{}:{port}/{secret}/", Ipv4Addr::LOCALHOST)
    }

    /// Returns only if it cannot start.
    pub fn serve(self, workbench: Workbench) -> Result<Infallible> {
        let failed = |cause| Error::io("start the server", &cause);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
        self.listener.set_nonblocking(true).map_err(failed)?;
        let credentials = Arc::new(self.credentials);
        let workbench = Arc::new(workbench);
        runtime.map_err(failed)?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener).map_err(failed)?;
            loop {
                let Ok((stream, _)) = listener.accept().await else {
                    std::thread::sleep(PAUSE_AFTER_FAILURE);
                    continue;
                };
                // An answer's last small write must not wait for an acknowledgement.
                let _ = stream.set_nodelay(true);
                let credentials = credentials.clone();
                let workbench = workbench.clone();
                let service =
                    service_fn(move |it| respond(credentials.clone(), workbench.clone(), it));
                tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
            }
        })
    }
}

impl Credentials {
    /// The path after the secret, if the request may be answered. Another site can make a browser
    /// ask here, even under a name of its own, but cannot know the secret.
    fn admit<'r>(&self, request: &'r Request<Incoming>) -> Option<&'r str> {
        let field = |name| request.headers().get(name).map(HeaderValue::as_bytes);
        let host = str::from_utf8(field(header::HOST)?).ok()?;
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        let is_own_host =
            ["127.0.0.1", "localhost"].contains(&name) && port.parse() == Ok(self.port);
        let own_origin = format!("http://{host}");
        let is_own_origin = field(header::ORIGIN).is_none_or(|it| it == own_origin.as_bytes());
        let (secret, rest) = request.uri().path().strip_prefix('/')?.split_once('/')?;
        (is_own_host && is_own_origin && self.is_secret(secret)).then_some(rest)
    }

    /// It takes as long wherever the first wrong digit is.
    fn is_secret(&self, given: &str) -> bool {
        let pairs = given.bytes().zip(self.secret.bytes());
        given.len() == self.secret.len() && pairs.fold(0, |bits, (a, b)| bits | a ^ b) == 0
    }
}

async fn respond(
    credentials: Arc<Credentials>,
    workbench: Arc<Workbench>,
    request: Request<Incoming>,
) -> Result<HttpReply, Infallible> {
    let mut reply = route(&credentials, workbench, request).await;
    let headers = SAFETY_HEADERS
        .map(|(name, value)| (HeaderName::from_static(name), HeaderValue::from_static(value)));
    reply.headers_mut().extend(headers);
    Ok(reply)
}

async fn route(
    credentials: &Credentials,
    workbench: Arc<Workbench>,
    request: Request<Incoming>,
) -> HttpReply {
    let Some(path) = credentials.admit(&request) else {
        let remedy = "Open the whole address that this run of `chiplab explore` printed.";
        return refusal(StatusCode::FORBIDDEN, remedy.to_owned());
    };
    let not_found = || refusal(StatusCode::NOT_FOUND, "There is no such page.".to_owned());
    if request.method() == Method::GET {
        return file(path).unwrap_or_else(not_found);
    }
    let handler =
        path.strip_prefix("api/").filter(|_| request.method() == Method::POST).and_then(handler);
    let Some(handler) = handler else { return not_found() };
    match Limited::new(request.into_body(), MAX_REQUEST_BYTES).collect().await {
        Ok(body) => {
            let lines = job::start(workbench, handler, body.to_bytes());
            typed("application/x-ndjson", Either::Right(lines))
        }
        Err(_) => refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!(
                "the texts come to more than {}; shorten the game or the rule",
                bytes(MAX_REQUEST_BYTES as u128)
            ),
        ),
    }
}

fn file(path: &str) -> Option<HttpReply> {
    let name = if path.is_empty() { "index.html" } else { path };
    let (_, kind) = CONTENT_TYPES.iter().find(|(ending, _)| name.ends_with(ending))?;
    Some(typed(kind, Either::Left(Full::from(PAGE.get_file(name)?.contents()))))
}

fn refusal(status: StatusCode, words: String) -> HttpReply {
    let mut reply = typed("text/plain; charset=utf-8", Either::Left(Full::from(words)));
    *reply.status_mut() = status;
    reply
}

fn typed(kind: &'static str, body: Either<Full<Bytes>, Lines>) -> HttpReply {
    let mut reply = Response::new(body);
    reply.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(kind));
    reply
}

/// It is dropped when the browser hangs up, and that cancels the job.
impl Body for Lines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.receiver.poll_recv(context).map(|line| Some(Ok(Frame::data(line?.into()))))
    }
}
