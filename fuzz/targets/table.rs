//! A rule table is refused or loads, and formatting it changes neither that nor a formatted table.

#![no_main]

use libfuzzer_sys::fuzz_target;
use yitu::fuzzing::format_table;
use yitu::{Layers, Rules};

fuzz_target!(|text: &str| {
    let loads = |text: &str| Rules::load(&Layers::new().table("cafe", text)).is_ok();
    let loaded = loads(text);
    if let Some(formatted) = format_table(text) {
        assert_eq!(format_table(&formatted).as_ref(), Some(&formatted));
        assert!(!loaded || loads(&formatted));
    }
});
