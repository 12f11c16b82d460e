//! A whole run, with its explanation and every view of its first steps.
#![no_main]

use asl_playground::{
    protocol::{Children, Event, Export, History, Seek, Timeline, Usage, Variables},
    view::FIRST_ROWS,
};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut session, overview) = asl_fuzz::open(asl_fuzz::workspace(text));
    for step in 0..overview.steps.min(12) {
        assert!(session.seek(Seek::Step(step)).is_some());
        session.children(Children(FIRST_ROWS));
        session.variables(Variables { chosen: None, ranges: [FIRST_ROWS; 2] });
        session.event(Event(step));
    }
    session.timeline(Timeline { range: FIRST_ROWS, toggle: None });
    session.history(History { range: FIRST_ROWS, filter: Default::default(), near: 0 });
    session.usage(Usage);
    _ = session.export(Export::History);
    _ = session.export(Export::Mermaid);
});
