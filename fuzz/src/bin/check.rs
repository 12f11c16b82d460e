//! The checker, on JSON and YAML. Each problem has a place in the text, and each fix can be made.
#![no_main]

use asl_syntax::{Options, check, format, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let checked = check(text, &Options { substitutions: [("a".into(), "[1]".into())].into(), ..Options::default() });
    assert_eq!(checked.definition.is_none(), checked.diagnostics.iter().any(|diagnostic| diagnostic.is_error()));
    for diagnostic in &checked.diagnostics {
        assert!(text.get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
        diagnostic.fixes.iter().for_each(|fix| _ = fix.apply(text));
    }
    assert_eq!(read(&format(text)).root.to_value().to_json(), read(text).root.to_value().to_json());
});
