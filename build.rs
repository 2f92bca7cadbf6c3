//! Compiles the tables under `rules/` with the library's own compiler, and embeds the result.
//!
//! Parsing and indexing them at every start would cost several times the rest of a command.

// Only the compiler's share of the modules below is used here.
#![allow(dead_code, unused_imports)]

use std::collections::BTreeSet;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use pack::format::located::Entries;
use pack::format::table::Table;
use pack::format::{COMMON, File};
use pack::text::problem::Problem;
use pack::text::source::Source;

#[path = "src/pack/mod.rs"]
mod pack;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    println!("cargo::rerun-if-changed=rules");
    println!("cargo::rerun-if-changed=grammar/pattern.pest");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let files = read_tables()?;
    fs::write(out.join("catalog.rs"), catalog(&files)?)?;
    fs::write(out.join("builtin.rs"), packs(&files, &out)?)?;
    Ok(())
}

fn read_tables() -> Outcome<Vec<File>> {
    let mut files = Vec::new();
    for folder in fs::read_dir("rules")?
        .filter(|entry| entry.as_ref().is_ok_and(|entry| entry.path().is_dir()))
    {
        let pack = folder?.file_name().to_string_lossy().into_owned();
        for entry in fs::read_dir(Path::new("rules").join(&pack))? {
            let name = format!("rules/{pack}/{}", entry?.file_name().to_string_lossy());
            if name.ends_with(".ron") {
                let source = Source::new(&name, fs::read_to_string(&name)?.replace("\r\n", "\n"));
                files.push(
                    File::parse(&pack, 0, Arc::new(source))
                        .map_err(|problem| refusal(&[problem]))?,
                );
            }
        }
    }
    files.sort_by(|a, b| a.source.name.cmp(&b.source.name));
    Ok(files)
}

fn catalog(files: &[File]) -> Outcome<String> {
    let messages = sorted_entries(
        files,
        |table| &table.messages,
        |wording| format!("({:?}, {:?})", wording.en, wording.zh),
    )?;
    let lists = sorted_entries(files, |table| &table.lists, |words| format!("&{words:?}"))?;
    let weights = sorted_entries(
        files,
        |table| &table.weights,
        |weight| format!("{weight:?}"),
    )?;
    Ok(format!(
        "static MESSAGES: &[(&str, (&str, &str))] = &[{messages}];
         static LISTS: &[(&str, &[&str])] = &[{lists}];
         static WEIGHTS: &[(&str, f64)] = &[{weights}];"
    ))
}

fn sorted_entries<T>(
    files: &[File],
    part: impl Fn(&Table) -> &Entries<T>,
    code: impl Fn(&T) -> String,
) -> Outcome<String> {
    let mut entries: Vec<_> = files
        .iter()
        .flat_map(|file| part(&file.table).iter())
        .collect();
    entries.sort_by_key(|(key, _)| key.as_str());
    if let Some(pair) = entries.windows(2).find(|pair| *pair[0].0 == *pair[1].0) {
        return Err(format!("{} is defined twice under rules/", pair[0].0).into());
    }
    Ok(entries
        .iter()
        .map(|(key, value)| format!("({:?}, {}),\n", key.as_str(), code(value)))
        .collect())
}

fn packs(files: &[File], out: &Path) -> Outcome<String> {
    let all: Vec<&File> = files.iter().collect();
    let with_pack = files
        .iter()
        .filter(|file| file.pack != COMMON && file.table.shapes_a_pack());
    let mut packs = String::new();
    for name in with_pack
        .map(|file| file.pack.as_str())
        .collect::<BTreeSet<_>>()
    {
        let pack = pack::compile::compile(name, &all).map_err(|problems| refusal(&problems))?;
        fs::write(
            out.join(format!("{name}.pack")),
            postcard::to_allocvec(&pack)?,
        )?;
        packs += &format!("Embedded {{ name: {name:?}, bytes: include_bytes!(\"{name}.pack\") }},");
    }
    let table = |file: &File| {
        format!(
            "({:?}, {:?}, {:?}),\n",
            file.pack, file.source.name, file.source.text
        )
    };
    let tables: String = files.iter().map(table).collect();
    let digest = pack::text::digest::short(files.iter().map(|file| &file.source.text));
    let retired = files.iter().flat_map(|file| file.table.retired.iter());
    let retired: Vec<_> = retired
        .map(|(name, successor)| (name.as_str(), successor.as_str()))
        .collect();
    let build = build_digest(&tables)?;
    Ok(format!(
        "pub(super) static PACKS: &[Embedded] = &[{packs}];
         static TABLES: &[(&str, &str, &str)] = &[{tables}];
         pub(super) const DIGEST: &str = {digest:?};
         pub(super) static RETIRED: &[(&str, &str)] = &{retired:?};
         pub(super) const BUILD: &str = {build:?};"
    ))
}

/// Tells apart builds that might compile an overlay differently, and so must not share a cache.
///
/// This very program holds the compiler and each crate that it uses, whatever their versions.
fn build_digest(tables: &str) -> Outcome<String> {
    let mut hasher = DefaultHasher::new();
    (fs::read(env::current_exe()?)?, env::var("TARGET")?, tables).hash(&mut hasher);
    Ok(format!("{:016x}", hasher.finish()))
}

/// The wording of problems is itself among the tables, so here they go by their keys.
fn refusal(problems: &[Problem]) -> Box<dyn Error> {
    for Problem { place, message, .. } in problems {
        let (file, line) = (
            place.file.as_deref().unwrap_or("rules"),
            place.line.unwrap_or(0),
        );
        println!(
            "cargo::error={file}:{line}: {} {:?}",
            message.key, message.args
        );
    }
    "the tables under rules/ have errors; `yitu rules check --rules rules` on an earlier build words them".into()
}
