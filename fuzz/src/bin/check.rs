//! The checker, on JSON and YAML. Each problem has a place in the text, and each fix can be made.
#![no_main]

use asl_syntax::{Code, Diagnostic, Options, check, format, read};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let checked = check(text, &Options { substitutions: [("a".into(), "[1]".into())].into(), ..Options::default() });
    let stops_a_run = |diagnostic: &Diagnostic| diagnostic.is_error() || diagnostic.code == Code::NeededPlaceholder;
    assert_eq!(checked.definition.is_none(), checked.diagnostics.iter().any(stops_a_run));
    for diagnostic in &checked.diagnostics {
        assert!(text.get(diagnostic.span.range()).is_some(), "{diagnostic:?}");
        diagnostic.fixes.iter().for_each(|fix| _ = fix.apply(text));
    }
    assert_eq!(read(&format(text)).root.to_value().to_json(), read(text).root.to_value().to_json());
});
