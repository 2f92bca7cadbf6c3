//! The limits on input other than rule tables. `docs/limits.md` states them for users.

/// Bytes in one request, message or answer.
pub(crate) const REQUEST_BYTES: usize = 64 << 10;
/// Bits that hold a count of a request's tokens. No character folds to more than two for each of its bytes.
pub(crate) const TOKEN_BITS: u32 = REQUEST_BYTES.ilog2() + 2;
/// Bytes in a file that is read whole.
pub(crate) const FILE_BYTES: u64 = 16 << 20;
/// Bytes in the cache of compiled packs.
pub(crate) const CACHE_BYTES: u64 = 64 << 20;
/// Files in it.
pub(crate) const CACHE_FILES: usize = 256;
/// Bytes in one of them.
pub(crate) const CACHE_FILE_BYTES: u64 = CACHE_BYTES / 2;
/// Bytes in one line of an audit log or a list of requests. The file may be of any length.
pub(crate) const LOG_LINE_BYTES: usize = 64 << 20;
/// Unreadable lines of a log that are listed; the rest are counted.
pub(crate) const LOG_FINDINGS: usize = 20;
/// Requests on one page, and their bytes. The rest are counted.
pub(crate) const PAGE_REQUESTS: (usize, usize) = (10_000, 64 << 20);
/// Changes given an annotation or a row of a summary. The rest are counted.
#[cfg(feature = "cli")]
pub(crate) const SUMMARY_ROWS: usize = 100;
/// Bytes in the head of a request to the playground, and in its body.
#[cfg(feature = "web")]
pub(crate) const WEB_REQUEST_BYTES: (usize, usize) = (32 << 10, 8 * REQUEST_BYTES);
/// Bytes of an unmatched stretch that are taken for its phrase.
pub(crate) const GAP_BYTES: usize = 200;
/// Levels of nesting in YAML and JSON.
pub(crate) const YAML_DEPTH: usize = 40;
/// Nodes in a YAML document, with its aliases expanded.
pub(crate) const YAML_NODES: usize = 200_000;
/// Nodes that aliases may add to a YAML document, where a list or map counts twice.
pub(crate) const YAML_ALIASED: usize = 50_000;
/// Findings listed for one decision or file of problems.
pub(crate) const DECISION_FINDINGS: usize = 50;
/// Bytes in an epic's id, for it to be recognised at the start of its stories' keys.
pub(crate) const EPIC_ID_BYTES: usize = 128;
/// Names taken from one folder of a BMAD project, in the search for epics files and story files.
pub(crate) const PROJECT_FILES: usize = 5_000;
/// Warnings on a project's other files.
pub(crate) const PROJECT_WARNINGS: usize = 10;
/// Bytes in all the epics files of a project.
pub(crate) const EPICS_BYTES: u64 = 8 << 20;
/// Bytes at the start of a story's file that are searched for its title.
pub(crate) const STORY_HEAD_BYTES: usize = 2 << 10;
/// Bytes that are kept of a title.
pub(crate) const TITLE_BYTES: usize = 300;
/// Sections in a template, at every depth.
pub(crate) const TEMPLATE_SECTIONS: usize = 2_000;
/// Occurrences of variables in a template.
pub(crate) const TEMPLATE_VARIABLES: usize = 20_000;
/// Bytes of a template's text that can reach the document.
pub(crate) const TEMPLATE_TEXT_BYTES: usize = 2 << 20;
/// Columns of a table, options of a choice, or editors of a section.
pub(crate) const TEMPLATE_WIDTH: usize = 200;
/// Bytes in a values file, or in a document that is guarded.
pub(crate) const TEMPLATE_INPUT_BYTES: usize = 4 << 20;
/// Bytes in a rendered document, counting a little for each section and variable.
pub(crate) const TEMPLATE_OUTPUT_BYTES: usize = 16 << 20;
/// Errors, and likewise warnings, listed for one template, values file or document.
pub(crate) const TEMPLATE_FINDINGS: usize = 500;
/// Headings in a document that is guarded.
pub(crate) const GUARDED_HEADINGS: usize = 10_000;
/// Bytes in a legacy template.
pub(crate) const LEGACY_BYTES: usize = 1 << 20;
/// Headings, repeats and conditions open at once in a legacy template.
pub(crate) const LEGACY_DEPTH: usize = 16;
/// Entries in a project profile.
pub(crate) const PROFILE_ENTRIES: usize = 2_000;
/// Values that one slot takes from prose. Every start of a list is a list too, so the cost is its square.
pub(crate) const LIST_MEMBERS: u32 = 32;
/// Tokens of free text that has more of a phrase after it. At the end of a request it may have any number.
pub(crate) const TEXT_TOKENS: usize = 200;
/// Names and aliases in one list that a caller gives.
pub(crate) const LIST_NAMES: usize = 200_000;
/// Bytes in one of them.
pub(crate) const NAME_BYTES: usize = 500;
/// Steps that matching any request may take.
pub(crate) const MATCH_STEPS: usize = 8_000_000;
/// Further steps for each of its tokens.
pub(crate) const MATCH_STEPS_PER_TOKEN: usize = 500;
/// Ranges of epics or stories in one sprint request or answer.
pub(crate) const SPRINT_RANGES: usize = 100;
/// Titles, keys and paths that are looked up in one sprint request.
pub(crate) const SPRINT_NAMES: usize = 64;
/// Stretches of unknown words in one that are looked for inside titles.
pub(crate) const SPRINT_PARTIAL_NAMES: usize = 8;
/// Bytes in a prompt that the hook also tries as a sprint request.
#[cfg(feature = "cli")]
pub(crate) const HOOK_SPRINT_BYTES: usize = 1 << 10;
/// Bytes in a document that a gate checks.
pub(crate) const GATED_BYTES: usize = 2 << 20;
/// Bytes in a reply that a gate checks.
pub(crate) const GATED_REPLY_BYTES: usize = 256 << 10;
/// Characters in the name of a task to resume.
pub(crate) const TASK_NAME_CHARS: usize = 300;
/// Task folders searched in one project, and the bytes read from them.
pub(crate) const PROJECT_SCAN: (usize, usize) = (500, 4 << 20);
/// The same, in a workspace.
pub(crate) const WORKSPACE_SCAN: (usize, usize) = (2_000, 16 << 20);
/// Segments in the name of a workspace's project, as in `apps/api`.
pub(crate) const PROJECT_DEPTH: usize = 4;
/// Confirmed artifacts whose digests are checked for one task.
pub(crate) const TASK_CHECKPOINTS: usize = 30;
/// Examples that weights are fitted to, and the bytes of their text.
pub(crate) const FIT_EXAMPLES: usize = 100_000;
pub(crate) const FIT_BYTES: usize = 16 << 20;
/// Examples that each intent needs.
pub(crate) const FIT_LEAST_EXAMPLES: usize = 3;
/// Weights that a fit keeps.
pub(crate) const FIT_WEIGHTS: usize = 140_000;
/// Errors, and likewise warnings and notes, listed by one check or test of the rules.
pub(crate) const RULE_FINDINGS: usize = 200;
/// Wordings of one pattern that a check of the rules tries.
pub(crate) const LINT_SAMPLES_PER_PATTERN: usize = 128;
/// Wordings that it tries in one pack, though never fewer than two for a pattern.
pub(crate) const LINT_SAMPLES: usize = 1_000_000;
/// Tokens in a request, for `--why-not` to find how far a phrase matched.
pub(crate) const WHY_NOT_TOKENS: usize = 300;
/// Bytes in one message to the MCP server. A larger document is given by its path.
#[cfg(feature = "mcp")]
pub(crate) const MCP_MESSAGE_BYTES: usize = 1 << 20;
/// Levels of nesting in one message to the MCP server.
#[cfg(feature = "mcp")]
pub(crate) const MCP_DEPTH: usize = 100;
/// Messages in one batch to the MCP server.
#[cfg(feature = "mcp")]
pub(crate) const MCP_BATCH: usize = 100;
/// Answers in one call of an MCP tool.
#[cfg(feature = "mcp")]
pub(crate) const MCP_ANSWERS: usize = 200;
