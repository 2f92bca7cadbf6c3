// The data that the page is given, as `mod.rs` and the playground write it. Nothing here runs.

/** @typedef {"en" | "zh"} Lang */
/** @typedef {string | number | boolean | Array<string | number | boolean>} Value */

/**
 * An entry of a trace. Its offsets count UTF-8 bytes.
 * @typedef {object} Step
 * @property {string} kind
 * @property {string} text
 * @property {number} start
 * @property {number} end
 * @property {string | null} [field]
 * @property {Value | null} [value]
 * @property {string | null} [rule]
 * @property {string | null} [source]
 * @property {string} [phrase]
 * @property {string} [reason]
 * @property {string} [detail]
 * @property {string} [would_set]
 * @property {boolean} [negated]
 * @property {number} [answer]
 * @property {string} [answer_text]
 */

/**
 * @typedef {object} Account
 * @property {string} pack
 * @property {string} input
 * @property {string[]} answers
 * @property {string} status
 * @property {string | null} [level]
 * @property {number | null} [score]
 * @property {Record<string, Value>} values
 * @property {Record<string, number>} scores
 * @property {boolean} asked
 * @property {{type: string, text: string, cost: number}[]} doubts
 * @property {string[]} errors
 * @property {{field: string, from?: Value, to: Value, rule?: string, words: string}[]} corrections
 * @property {Step[]} trace
 */

/**
 * @typedef {object} Stamp
 * @property {string} time
 * @property {string} session_id
 * @property {string} [actor]
 * @property {string} command
 * @property {string} rules
 * @property {string} [yitu]
 * @property {string} place
 */
/** @typedef {Account & Stamp} Logged */
/**
 * A request and its trace, each step as an index into the shared `steps`, its `start`, its `end` and its `text`.
 * @typedef {[Omit<Logged, "trace">, [number, number, number, string][]]} Packed
 */

/**
 * @typedef {object} Change
 * @property {string} kind
 * @property {number} count
 * @property {string[]} answers
 * @property {{kind: string, rule: string, text: string, effect: string, source?: string}[]} causes
 * @property {Record<Lang, string[][]>} differences
 * @property {Account} [before]
 * @property {Account} after
 */

/** @typedef {{skipped: number, left_out: number}} Counts */

/**
 * @typedef {object} DiffFacts
 * @property {number} records
 * @property {number} changed
 * @property {{pack: string, field: string, before?: Value, after?: Value, count: number, source?: string}[]} defaults
 * @property {{rule: string, source?: string}[]} unexercised
 * @property {string[]} dropped
 */

/** @typedef {{severity: string, message: string, suggestion?: string, file?: string, line?: number}} Finding */
/** @typedef {{lang: Lang | null, words: Record<Lang, Record<string, string>>}} Frame */

/**
 * @typedef {object} Data
 * @property {Frame} frame
 * @property {Counts & DiffFacts & {mode: "report" | "diff" | "playground", pack: string, steps: Step[]}} about
 * @property {Packed[] & Change[]} items
 */

/**
 * What the playground answers, by path.
 * @typedef {object} Answers
 * @property {{revision: number, packs: string[], rules: string}} state
 * @property {{account?: Account, errors?: Finding[]}} read
 * @property {{why_not?: {attempts: {verdict: string, message: string}[]}, written?: Written, errors?: Finding[]}} rule
 * @property {{review: Review, ids: string[]}} review
 */
/** @typedef {{file: string, line: number, lines: string[], is_built_in: boolean}} Written */
/** @typedef {{loaded: boolean, passed?: number, failed?: number, errors: Finding[], warnings: Finding[]}} Review */

export {};
