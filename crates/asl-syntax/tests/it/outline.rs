//! What the graph and the editor get, from whole text and from broken text.

use asl_syntax::{Options, check};
use expect_test::{Expect, expect};

use crate::machine;

#[track_caller]
fn outlines(text: &str, expected: Expect) {
    let outline = check(text, &Options::default()).outline;
    let mut drawing = String::new();
    for id in outline.state_ids() {
        let (state, indent) = (&outline[id], "  ".repeat(outline.ancestors(id).count()));
        drawing += &format!("{indent}{} ({})\n", state.name, state.state_type.map_or("?", |known| known.name()));
        for transition in &state.transitions {
            let missing = if transition.target.state.is_none() { " (missing)" } else { "" };
            drawing +=
                &format!("{indent}  [{}] -> {}{missing}\n", state.label(transition.kind), transition.target.name);
        }
    }
    expected.assert_eq(&drawing);
}

const NESTED: &str = r#""A": {"Type": "Choice", "Default": "Gone", "Choices": [
        {"Variable": "$.foo", "NumericEquals": 1, "Next": "P"},
        {"And": [{"Variable": "$.a", "IsPresent": false}, {"Or": [{"Variable": "$.b", "StringLessThanPath": "$.c"},
            {"Not": {"Variable": "$.d", "StringMatches": "x*"}}]}], "Assign": {"x": 1}, "Next": "Z"}]},
    "P": {"Type": "Parallel", "End": true, "Catch": [{"ErrorEquals": ["E", "F"], "Next": "Z"}],
        "Branches": [{"StartAt": "B", "States": {"B": {"Type": "Pass", "Next": "Z"}}}]},
    "Z": {"Type": "Succeed"}"#;

#[test]
fn states_come_in_the_order_of_the_text_with_labelled_transitions() {
    outlines(
        &machine(NESTED),
        expect![[r#"
        A (Choice)
          [$.foo == 1] -> P
          [$.a is not present and ($.b < $.c or not ($.d matches "x*"))] -> Z
          [Default] -> Gone (missing)
        P (Parallel)
          [E, F] -> Z
          B (Pass)
            [] -> Z (missing)
        Z (Succeed)
    "#]],
    );
}

#[test]
fn any_field_can_be_found_in_the_text() {
    let text = machine(NESTED);
    let outline = check(&text, &Options::default()).outline;
    let span = outline.states[0].node.at("Choices/1/Assign").unwrap().span;
    assert_eq!(&text[span.range()], r#"{"x": 1}"#);
    assert_eq!(outline.document.location_of(span), "/States/A/Choices[1]/Assign");
    assert_eq!(outline.state_at(text.find("Pass").unwrap()), outline.state_named("B"));
}

#[test]
fn half_typed_text_keeps_its_states() {
    let json = "{\"StartAt\": \"A\", \"States\": {\n\"A\": {\"Type\": \"Pass\",\n \"Inp\n \"Next\": \"B\"},\n\"B\": {\"Type\": ";
    outlines(
        json,
        expect![[r#"
        A (Pass)
          [] -> B
        B (?)
    "#]],
    );
    outlines(
        "StartAt: A\nStates:\n  A:\n    Type: Pass\n    Next: B\n  B:\n    Type: [",
        expect![[r#"
        A (Pass)
          [] -> B
        B (?)
    "#]],
    );
}
