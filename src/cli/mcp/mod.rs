//! `yitu mcp`: the commands as Model Context Protocol tools, over stdio. It writes no file but its log.

mod audit;
mod deciding;
mod line;
mod reading;
mod root;
mod templates;
mod tool;
mod wire;

use std::path::PathBuf;

use clap::Args;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};

use super::Exit;
use super::audit::LogArgs;
use super::context::Context;
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;
use audit::Recorder;
use root::Root;
use tool::Tool;

pub(super) const TOOLS: [Tool; 11] = [
    Tool::of::<reading::SprintCall>("sprint"),
    Tool::of::<reading::BoardCall>("board"),
    Tool::of::<reading::RouteCall>("route"),
    Tool::of::<reading::ParseCall>("parse"),
    Tool::of::<deciding::PlanCall>("decide_plan"),
    Tool::of::<deciding::CheckCall>("decide_check"),
    Tool::of::<templates::CheckCall>("template_check"),
    Tool::of::<templates::ValuesCall>("template_values"),
    Tool::of::<templates::RenderCall>("template_render"),
    Tool::of::<templates::GuardCall>("template_guard"),
    Tool::of::<templates::MigrateCall>("template_migrate"),
];

#[derive(Debug, Args)]
pub(super) struct McpArgs {
    /// The project's folder. No call reads a file outside it
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    #[command(flatten)]
    log: LogArgs,
}

pub(super) fn run(args: &McpArgs, context: &Context) -> Result<Exit, Error> {
    let mut context = context.clone();
    let recorder = Recorder::open(&args.log)?;
    let root = Root::enter(&args.root, &mut context)?;
    context.load_rules()?;
    let server = Server {
        context: context.watching()?,
        root,
        recorder,
    };
    wire::serve(server, &context).map(|()| Exit::Done)
}

/// It keeps nothing between calls: a dialogue goes on by calling again with every answer.
struct Server {
    context: Context,
    root: Root,
    recorder: Recorder,
}

impl Server {
    /// The context for one request, with the rules as last saved.
    fn now(&self) -> Context {
        let mut context = self.context.clone();
        context.refresh();
        context
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
            .with_instructions(self.now().messages().label("mcp.instructions"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let context = self.now();
        let listed = TOOLS.iter().map(|tool| tool.describe(&context));
        Ok(ListToolsResult::with_all_items(listed.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let context = self.now();
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let unknown =
                Problem::error(msg!("mcp.unknown_tool", value = excerpt(&request.name, 60)))
                    .nearest(nearest(&request.name, TOOLS.iter().map(|tool| tool.name)));
            let message = context.messages().diagnose(&unknown).to_string();
            return Err(ErrorData::invalid_params(message, None));
        };
        let arguments = request.arguments.unwrap_or_default();
        Ok(tool
            .call(&arguments, &self.root, &self.recorder, &context)
            .into())
    }
}
