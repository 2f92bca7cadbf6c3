//! The folder that the server was started for, and reading that never leaves it.

use std::borrow::Cow;
use std::path::{self, Path, PathBuf};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::base::error::Error;
use crate::base::files;
use crate::base::layout::excerpt;
use crate::cli::context::Context;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::template::{self, Input, Template};

/// A path under the server's folder, `{"text": "…"}` for a file's content, or the data itself.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
pub(super) enum Document {
    Path(String),
    Text { text: String },
    Data(Value),
}

/// Short, since every tool repeats it. Each argument says what its forms are.
impl JsonSchema for Document {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Document".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "string"}, {"type": "object"}]})
    }
}

/// The folder's real path.
pub(super) struct Root(PathBuf);

impl Root {
    /// Makes `folder` the working folder, so that paths in calls and in results start from it.
    pub fn enter(folder: &Path, context: &mut Context) -> Result<Self, Error> {
        let unreadable = Error::reading(folder);
        for overlay in &mut context.args.rules {
            *overlay = path::absolute(&overlay).map_err(unreadable)?;
        }
        let real = folder.canonicalize().map_err(unreadable)?;
        std::env::set_current_dir(&real).map_err(unreadable)?;

        let unconfined = context.layers().folders();
        context.confined = true;
        if let Some(above) = unconfined
            .first()
            .filter(|it| !context.layers().folders().contains(it))
        {
            let left_out =
                Problem::warning(msg!("mcp.rules_above_root")).in_file(above.display().to_string());
            context.report(&[context.messages().diagnose(&left_out)]);
        }
        Ok(Self(real))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Where a plain file really is, from the root.
    pub fn file(&self, path: impl AsRef<Path>) -> Result<PathBuf, Problem> {
        let real = self.find(path.as_ref(), Path::is_file, "mcp.no_such_file")?;
        Ok(real.strip_prefix(&self.0).unwrap_or(&real).into())
    }

    /// Where a folder really is.
    pub fn folder(&self, path: impl AsRef<Path>) -> Result<PathBuf, Problem> {
        self.find(path.as_ref(), Path::is_dir, "mcp.no_such_folder")
    }

    /// What is absent and what is outside get one `refusal`, so a caller learns nothing of either.
    fn find(
        &self,
        path: &Path,
        fits: fn(&Path) -> bool,
        refusal: &'static str,
    ) -> Result<PathBuf, Problem> {
        let real = self.0.join(path).canonicalize().ok();
        real.filter(|real| real.starts_with(&self.0) && fits(real))
            .ok_or_else(|| {
                let value = excerpt(&path.to_string_lossy(), 200);
                Problem::error(msg!(refusal, value = value, root = self.0.display()))
            })
    }

    /// Messages call a document that is no file by the name of its `argument`.
    pub fn read(&self, document: Document, argument: &str) -> Result<Source, Error> {
        let text = match document {
            Document::Path(path) => return files::read_source(&self.file(path)?),
            Document::Text { text } => text,
            Document::Data(data) => format!("{data:#}"),
        };
        files::read_stream(text.as_bytes(), Path::new(&format!("<{argument}>")))
    }

    /// As [`read`](Self::read), where a built-in template's name will do as well.
    pub fn template_source(&self, document: Document, context: &Context) -> Result<Source, Error> {
        if let Document::Path(name) = &document
            && self.file(name).is_err()
            && let Some((own, builtin)) = template::builtin(Path::new(name), context.lang())
        {
            return match self.0.join(&own).symlink_metadata() {
                Ok(_) => files::read_source(&self.file(own)?),
                Err(_) => Ok(builtin),
            };
        }
        self.read(document, "template")
    }

    pub fn template(&self, document: Document, context: &Context) -> Result<Template, Error> {
        Template::parse(
            &Input(self.template_source(document, context)?),
            &context.rules,
        )
    }
}
