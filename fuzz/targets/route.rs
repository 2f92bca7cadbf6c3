//! Any message gets a route, whatever is pasted into it.

#![no_main]

use libfuzzer_sys::fuzz_target;
use yitu::Rules;
use yitu::route::Router;

fuzz_target!(|text: &str| {
    let mut router = Router::new(&Rules::builtin()).unwrap().explain(true);
    serde_json::to_vec(&router.route(text).unwrap()).unwrap();
});
