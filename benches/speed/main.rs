//! Warm costs, and how they grow with the request, the status file, the template and the rules.

mod inputs;

use std::hint::black_box;
use std::process::Command;

use aho_corasick::AhoCorasick;
use criterion::{BenchmarkId, Criterion, Throughput};
use yitu::parse::Parser;
use yitu::route::Router;
use yitu::sprint::{Project, Session};
use yitu::template::{Input, Template};
use yitu::{Board, Lang, Layers, Rules};

const MORE_PHRASES: usize = 100_000;

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let (rules, requests) = (Rules::builtin(), inputs::requests());
    usual_requests(&mut criterion, &rules, &requests);
    pasted_log(&mut criterion, &rules);
    status_file(&mut criterion, &rules);
    more_phrases(&mut criterion, &requests);
    guard(&mut criterion, &rules);
    rules_check(&mut criterion);
    criterion.final_summary();
}

/// Times one request, taking each in turn.
fn per_request<T>(
    criterion: &mut Criterion,
    name: &str,
    requests: &[String],
    mut read: impl FnMut(&str) -> T,
) {
    let mut requests = requests.iter().cycle();
    criterion.bench_function(name, |bencher| {
        bencher.iter(|| requests.next().map(|text| read(black_box(text))));
    });
}

fn project(status_file: &str, rules: &Rules) -> Project {
    let board = Board::parse("sprint-status.yaml", status_file, rules).unwrap();
    Project::of_board(board, rules).unwrap()
}

fn usual_requests(criterion: &mut Criterion, rules: &Rules, requests: &[String]) {
    // The floor: every occurrence of the pack's words, with nothing made of them.
    let scanner = AhoCorasick::new(inputs::vocabulary()).unwrap();
    per_request(criterion, "request/scan", requests, |text| {
        scanner.find_overlapping_iter(text).count()
    });

    let mut parser = Parser::new(rules, "sprint").unwrap();
    per_request(criterion, "request/parse", requests, |text| {
        parser.parse(text)
    });

    let project = project(&inputs::status_file(200), rules);
    per_request(criterion, "request/session", requests, |text| {
        let mut session = Session::new(&project, text);
        session.confirm_if_sure();
        session.result()
    });

    let mut router = Router::new(rules).unwrap();
    per_request(criterion, "request/route", requests, |text| {
        router.route(text)
    });
}

fn pasted_log(criterion: &mut Criterion, rules: &Rules) {
    let mut parser = Parser::new(rules, "sprint").unwrap();
    let mut router = Router::new(rules).unwrap();
    let mut group = criterion.benchmark_group("log");
    for bytes in [1 << 10, 4 << 10, 16 << 10, 64 << 10] {
        let log = inputs::log(bytes);
        group.throughput(Throughput::Bytes(bytes as u64));
        group.bench_function(BenchmarkId::new("parse", bytes), |bencher| {
            bencher.iter(|| parser.parse(black_box(&log)))
        });
        group.bench_function(BenchmarkId::new("route", bytes), |bencher| {
            bencher.iter(|| router.route(black_box(&log)))
        });
    }
    group.finish();
}

fn status_file(criterion: &mut Criterion, rules: &Rules) {
    let mut group = criterion.benchmark_group("stories");
    for stories in [60, 600, 6_000] {
        let text = inputs::status_file(stories);
        group.throughput(Throughput::Elements(stories as u64));
        group.bench_function(BenchmarkId::new("read", stories), |bencher| {
            bencher.iter(|| project(black_box(&text), rules))
        });
        let project = project(&text, rules);
        group.bench_function(BenchmarkId::new("select_all", stories), |bencher| {
            bencher.iter(|| Session::new(&project, black_box("all")).result());
        });
    }
    group.finish();
}

fn more_phrases(criterion: &mut Criterion, requests: &[String]) {
    let overlay = inputs::overlay(MORE_PHRASES);
    let layers = Layers::new().folder(overlay.path());
    let load = || Rules::load(&layers).unwrap();
    criterion.bench_function("more_phrases/load", |bencher| bencher.iter(load));

    let mut parser = Parser::new(&load(), "sprint").unwrap();
    per_request(criterion, "more_phrases/parse", requests, |text| {
        parser.parse(text)
    });
}

fn guard(criterion: &mut Criterion, rules: &Rules) {
    let mut group = criterion.benchmark_group("guard");
    for sections in [20, 200, 2_000] {
        let (template, document) = inputs::guarded(sections);
        let template = Template::parse(&Input::text("t.yaml", &template).unwrap(), rules).unwrap();
        let document = Input::text("a.md", &document).unwrap();
        group.throughput(Throughput::Elements(sections as u64));
        group.bench_function(BenchmarkId::from_parameter(sections), |bencher| {
            bencher.iter(|| {
                template
                    .guard("dev", &document, &document, Lang::En)
                    .unwrap()
            })
        });
    }
    group.finish();
}

/// Only the command checks rules, so these times include its start.
fn rules_check(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("check");
    for rules in [400, 4_000] {
        group.throughput(Throughput::Elements(rules as u64));
        for (name, disabled) in [("shared_wording", 0), ("unknown_ids", rules)] {
            let overlay = inputs::crowded_pack(rules, disabled);
            let mut command = Command::new(env!("CARGO_BIN_EXE_yitu"));
            command.args(["rules", "check", "crowd", "--no-project-rules", "--rules"]);
            command.arg(overlay.path());
            group.bench_function(BenchmarkId::new(name, rules), |bencher| {
                bencher.iter(|| command.output().unwrap())
            });
        }
    }
    group.finish();
}
