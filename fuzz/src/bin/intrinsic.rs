//! Intrinsic functions, read and called.
#![no_main]

use asl_query::{Expression, Intrinsic};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Intrinsic::parse(text) {
        Ok(intrinsic) => _ = asl_fuzz::evaluate(&Expression::Intrinsic(intrinsic)),
        Err(error) => asl_fuzz::assert_placed(&error, text),
    }
});
