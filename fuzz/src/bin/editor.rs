//! The editor's helpers, with the caret at each `^` of a definition, and at its end.
#![no_main]

use asl_playground::protocol::{Complete, Describe, Marks, Rename, Seek};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut session, _) = asl_fuzz::open(asl_fuzz::workspace(&text.replace('^', "")));
    session.marks(Marks);
    let mut offset = 0;
    for piece in text.split('^').take(8) {
        offset += piece.encode_utf16().count();
        for offer in session.complete(Complete { offset, is_asked: true }) {
            assert!(offer.range.start <= offer.range.end, "{offer:?}");
        }
        session.describe(Describe(offset));
        session.seek(Seek::Offset(offset));
        _ = session.rename(Rename { offset, name: "New \"name\": é".into() });
    }
});
