//! Reads a request into a struct of your own, with the pack in `examples/deploy/`.
//!
//! `cargo run --example own_pack -- "把前端发到预发，四个副本"`

use std::env;
use std::error::Error;

use serde::Deserialize;
use serde_json::{Map, json};
use yitu::parse::{Parser, Status};
use yitu::{Layers, Level, Rules};

const PACKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

#[derive(Deserialize)]
struct Deployment {
    service: String,
    version: String,
    environment: String,
    replicas: u8,
}

fn main() -> Result<(), Box<dyn Error>> {
    let request = env::args()
        .nth(1)
        .unwrap_or("deploy api v2.1.0 to staging".into());
    let rules = Rules::load(&Layers::new().folder(PACKS))?;
    let parsed = Parser::new(&rules, "deploy")?.parse(&request);
    if parsed.status != Status::Parsed || parsed.confidence.level != Level::High {
        println!("Not sure enough to act: {:#}", json!(parsed));
        return Ok(());
    }

    if parsed.intent() != Some("deploy") {
        println!("Not a deployment: {:?}", parsed.intent());
        return Ok(());
    }

    let fields = parsed.defaults.iter().chain(parsed.values.iter());
    let fields: Map<_, _> = fields
        .map(|(name, value)| (name.into(), json!(value)))
        .collect();
    let Deployment {
        service,
        version,
        environment,
        replicas,
    } = serde_json::from_value(fields.into())?;
    println!("Deploying {replicas} of {service} {version} to {environment}");
    Ok(())
}
