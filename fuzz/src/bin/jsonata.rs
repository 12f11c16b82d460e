//! JSONata, through the guards that the project plants in it.
#![no_main]

use asl_query::{Expression, Jsonata};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(jsonata) = Jsonata::parse(text) {
        asl_fuzz::evaluate(&Expression::Jsonata(jsonata));
    }
});
