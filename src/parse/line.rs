//! A result as one line of JSON, for batches.
//!
//! Building a [`Parsed`](super::Parsed) and serializing it costs as much as reading the request,
//! so the usual result is written straight from the reading. The bytes are the same.

use serde::{Serialize, Serializer};

use super::Parser;
use super::request::Request;
use super::value::Value;
use crate::engine::confidence::{Level, Score};
use crate::pack::field::FieldId;
use crate::pack::item::{Extent, Item, Scalar};

type Written = serde_json::Result<()>;

impl Parser {
    /// As [`parse`](Self::parse), but adds the result's JSON to `out`.
    pub(crate) fn parse_to_json(&mut self, text: &str, out: &mut Vec<u8>) -> Written {
        let read = self.request.read(text);
        self.begin(read);
        if self.explain || !self.is_plainly_parsed() {
            return put(out, &self.result());
        }
        let request = &self.request;
        out.extend_from_slice(br#"{"status":"parsed""#);
        if let Some(intended) = request.intended() {
            out.extend_from_slice(br#","intent":"#);
            put(out, &intended.intent)?;
            out.extend_from_slice(br#","intents":"#);
            put(out, &intended.intents)?;
        }
        out.extend_from_slice(br#","values":"#);
        by_field(request, out, |field, out| value(request, field, out))?;
        let defaults = request.defaults();
        if !defaults.is_empty() {
            out.extend_from_slice(br#","defaults":"#);
            put(out, &defaults)?;
        }
        out.extend_from_slice(br#","confidence":"#);
        open_score(self.score(), out)?;
        out.extend_from_slice(br#","fields":"#);
        by_field(request, out, |field, out| {
            open_score(request.field_score(field), out)?;
            out.push(b'}');
            Ok(())
        })?;
        out.extend_from_slice(br#"},"unmatched":"#);
        serde_json::Serializer::new(&mut *out).collect_seq(request.unmatched())?;
        if request.reading.open_doubts().next().is_some() {
            out.extend_from_slice(br#","doubts":"#);
            serde_json::Serializer::new(&mut *out).collect_seq(request.concerns())?;
        }
        out.extend_from_slice(br#","rules":""#);
        out.extend_from_slice(self.rules.digest().as_bytes());
        out.extend_from_slice(br#""}"#);
        Ok(())
    }
}

fn put(out: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) -> Written {
    serde_json::to_writer(out, value)
}

/// An object with a key for each stated field. A field's name has nothing in it to escape.
fn by_field(
    request: &Request,
    out: &mut Vec<u8>,
    write: impl Fn(FieldId, &mut Vec<u8>) -> Written,
) -> Written {
    out.push(b'{');
    for (id, field) in request.stated_fields() {
        out.push(b'"');
        out.extend_from_slice(field.name.as_bytes());
        out.extend_from_slice(br#"":"#);
        write(id, out)?;
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(b'}');
    Ok(())
}

fn value(request: &Request, id: FieldId, out: &mut Vec<u8>) -> Written {
    let (field, mut items) = (request.pack.field(id), request.items(id));
    let (
        Some(Item {
            value,
            extent: Extent::One,
        }),
        None,
    ) = (items.next(), items.next())
    else {
        return put(out, &Value::of(field, request.items(id)));
    };
    if field.is_list {
        out.push(b'[');
    }
    match value {
        Scalar::Bool(value) => put(out, value),
        Scalar::Int(value) => put(out, value),
        Scalar::Decimal(bits) => put(out, &f64::from_bits(*bits)),
        Scalar::Text(value) => put(out, &**value),
    }?;
    if field.is_list {
        out.push(b']');
    }
    Ok(())
}

/// An object that is left open for more keys.
#[inline(always)]
fn open_score(Score { level, score }: Score, out: &mut Vec<u8>) -> Written {
    if (level, score) == (Level::High, 1.0) {
        out.extend_from_slice(br#"{"level":"high","score":1.0"#);
        return Ok(());
    }
    out.extend_from_slice(br#"{"level":"#);
    put(out, &level)?;
    out.extend_from_slice(br#","score":"#);
    put(out, &score)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Rules;
    use crate::pack::format::File;
    use crate::pack::text::source::Source;

    /// Asserts that the line is the serialized result, and gives it.
    fn line(parser: &mut Parser, text: &str) -> String {
        let mut out = Vec::new();
        parser.parse_to_json(text, &mut out).unwrap();
        let line = String::from_utf8(out).unwrap();
        assert_eq!(line, serde_json::to_string(&parser.parse(text)).unwrap());
        line
    }

    #[test]
    fn a_line_is_the_serialized_result() {
        let mut parser = Parser::new(&Rules::builtin(), "sprint").unwrap();
        let cases = include_str!("../../fixtures/requests/corrections.jsonl").lines();
        for case in cases {
            let case: serde_json::Value = serde_json::from_str(case).unwrap();
            line(&mut parser, case["text"].as_str().unwrap());
        }
        for text in [
            "",
            "epic 3 zorp\"\\\u{1b}zorp",
            "--parallel 0",
            "{parallel: 2}",
        ] {
            line(&mut parser, text);
        }
    }

    #[test]
    fn it_has_the_intents() {
        let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
        let rules = Rules::load(&crate::Layers::new().folder(examples)).unwrap();
        let mut parser = Parser::new(&rules, "deploy").unwrap();
        assert!(line(&mut parser, "show the api logs").contains(r#""intent":"logs""#));
        assert!(line(&mut parser, "lovely weather").contains(r#""intent":null"#));
    }

    #[test]
    fn it_has_the_defaults_and_every_field_of_a_wide_pack() {
        let field = |n| format!(r#""f{n}": (kind: Int, default: {n}),"#);
        let fields: String = (0..150).map(field).collect();
        let table = format!(r#"(fields: {{ {fields} "note": (kind: Text) }})"#);
        let file = File::parse("wide", 1, Arc::new(Source::new("wide.ron", table))).unwrap();
        let rules = Rules::with_overlays(vec![file], Vec::new()).unwrap();
        let mut parser = Parser::new(&rules, "wide").unwrap();
        let line = line(&mut parser, r"--f149 1 --note a\b --f63 2");
        assert!(
            line.contains(r#""values":{"f63":2,"f149":1,"note":"a\\b"},"defaults":{"f0":0,"#),
            "{line}"
        );
    }
}
