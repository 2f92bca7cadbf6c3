//! JSON-RPC over stdio, a request at a time, so that each is answered before the next is read.
//!
//! rmcp's own transport leaves a line that it cannot read unanswered, and takes no batches.

use std::io;

use rmcp::model::{
    ClientJsonRpcMessage, ClientRequest, ErrorCode, JsonRpcRequest, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::error::SendError;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::line::{Line, Refusal};
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::cli::context::Context;
use crate::pack::text::problem::{Problem, msg};

/// Answers stdin on stdout until it ends.
pub(super) fn serve(server: impl ServerHandler, context: &Context) -> Result<(), Error> {
    let (requests, inbox) = unbounded_channel();
    let (outbox, responses) = unbounded_channel();
    let runtime = Builder::new_current_thread().enable_time().build();
    let mut wire = Wire {
        runtime: runtime.map_err(broken)?,
        requests,
        responses,
        context,
    };
    wire.runtime.spawn(async {
        let running = server.serve(Channels { inbox, outbox }).await.ok()?;
        running.waiting().await.ok()
    });
    let mut stdin = io::stdin().lock();
    while let Some(line) = Line::read(&mut stdin).map_err(broken)? {
        for answer in wire.answer_line(&line)? {
            context.print_document(&answer.to_string())?;
        }
    }
    Ok(())
}

fn broken(cause: impl ToString) -> Error {
    Problem::error(msg!("mcp.broken", cause = excerpt(&cause.to_string(), 200))).into()
}

struct Wire<'c> {
    /// The server runs only while a response is waited for.
    runtime: Runtime,
    requests: UnboundedSender<ClientJsonRpcMessage>,
    responses: UnboundedReceiver<ServerJsonRpcMessage>,
    context: &'c Context,
}

impl Wire<'_> {
    fn answer_line(&mut self, line: &Line) -> Result<Vec<Value>, Error> {
        let mut answers = Vec::new();
        match line.messages() {
            Ok(messages) => {
                for message in &messages {
                    answers.extend(self.answer(message)?);
                }
            }
            Err(refusal) if line.ids.is_empty() => {
                return Ok(vec![self.refuse(&Value::Null, &refusal)]);
            }
            Err(refusal) => answers.extend(line.ids.iter().map(|id| self.refuse(id, &refusal))),
        }
        let is_one_array = line.is_batch && !answers.is_empty();
        Ok(if is_one_array {
            vec![answers.into()]
        } else {
            answers
        })
    }

    /// Only a notification, or a response to nothing that was asked, goes unanswered.
    fn answer(&mut self, message: &Value) -> Result<Option<Value>, Error> {
        let has = |key| message.get(key).is_some();
        if !has("method") && (has("result") || has("error")) {
            return Ok(None);
        }
        let is_notification = !has("id") && message["method"].is_string();
        match read(message) {
            Ok(read) => self.requests.send(read).map_err(broken)?,
            Err(_) if is_notification => {}
            Err(refusal) => return Ok(Some(self.refuse(&message["id"], &refusal))),
        }
        if is_notification {
            return Ok(None);
        }
        // The server sends nothing of its own accord, so its next message is the response.
        let response = self.runtime.block_on(self.responses.recv());
        let response = response.ok_or_else(|| broken(SendError(())))?;
        Ok(Some(json!(response)))
    }

    fn refuse(&self, id: &Value, (code, message): &Refusal) -> Value {
        let problem = Problem::error(message.clone());
        let message = self.context.messages().diagnose(&problem).to_string();
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
    }
}

fn read(message: &Value) -> Result<ClientJsonRpcMessage, Refusal> {
    let is_id = |id: &Value| id.is_string() || id.is_i64();
    let checks = [
        ("jsonrpc", message["jsonrpc"] == "2.0"),
        ("method", message["method"].is_string()),
        ("id", message.get("id").is_none_or(is_id)),
        (
            "params",
            message["params"].is_object() || message["params"].is_null(),
        ),
    ];
    let invalid = |name: &str| {
        (
            ErrorCode::INVALID_REQUEST,
            msg!("mcp.bad_request", name = name),
        )
    };
    if let Some((name, _)) = checks.into_iter().find(|(_, holds)| !holds) {
        return Err(invalid(name));
    }
    let is_whole = |read: &ClientJsonRpcMessage| match read {
        // rmcp would take a faulty `initialize` for some other method.
        ClientJsonRpcMessage::Request(JsonRpcRequest { request, .. }) => {
            message["method"] != "initialize"
                || matches!(request, ClientRequest::InitializeRequest(_))
        }
        _ => message.get("id").is_none(),
    };
    let read = ClientJsonRpcMessage::deserialize(message).ok();
    read.filter(is_whole).ok_or_else(|| invalid("params"))
}

/// The server's end of the wire.
struct Channels {
    inbox: UnboundedReceiver<ClientJsonRpcMessage>,
    outbox: UnboundedSender<ServerJsonRpcMessage>,
}

impl Transport<RoleServer> for Channels {
    type Error = SendError<()>;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        std::future::ready(self.outbox.send(message).map_err(|_| SendError(())))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.inbox.recv().await
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        Ok(())
    }
}
