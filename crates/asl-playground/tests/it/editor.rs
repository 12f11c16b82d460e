//! Completion, hover and renaming. `‸` marks the caret.

use asl_playground::editor::{Completion, Documents, complete, definition, hover, rename, state_name_at};
use asl_query::Intrinsic;
use asl_syntax::{Options, Outline, check};
use asl_value::Value;
use expect_test::{Expect, expect};

fn split(marked: &str) -> (String, Outline, usize) {
    let text = marked.replace('‸', "");
    let outline = check(&text, &Options::default()).outline;
    (text, outline, marked.find('‸').unwrap())
}

fn machine(fields: &str) -> String {
    format!(r#"{{"StartAt": "A", "States": {{"A": {{{fields}}}, "Done": {{"Type": "Fail", "Error": "Late"}}}}}}"#)
}

fn documents() -> Documents {
    let json = |text: &str| text.parse::<Value>().ok();
    Documents {
        input: json(r#"{"order": {"id": 7, "ship to": "Oslo", "lines": [{"sku": "a"}]}}"#),
        effective_input: json(r#"{"id": 7}"#),
        result: json(r#"{"Payload": 1}"#),
        context: json(r#"{"Execution": {"Name": "run"}}"#),
        variables: json(r#"{"total": 12}"#).unwrap().as_object().unwrap().clone(),
        ..Documents::default()
    }
}

fn completions(marked: &str) -> Vec<Completion> {
    let (text, outline, offset) = split(marked);
    complete(&text, &outline, offset, &documents())
}

#[track_caller]
fn offers(marked: &str, expected: Expect) {
    expected
        .assert_eq(&completions(marked).into_iter().map(|completion| completion.label).collect::<Vec<_>>().join(", "));
}

fn accept(marked: &str, label: &str) -> String {
    let Completion { span, mut text, caret, .. } =
        completions(marked).into_iter().find(|offer| offer.label == label).unwrap();
    text.insert(caret, '‸');
    let mut whole = marked.replace('‸', "");
    whole.replace_range(span.range(), &text);
    whole
}

#[track_caller]
fn hovers(marked: &str, expected: Expect) {
    let (text, outline, offset) = split(marked);
    let hover = hover(&text, &outline, offset, &documents()).unwrap();
    let value = hover.value.map(|value| format!(" = {}", value.to_json())).unwrap_or_default();
    expected.assert_eq(&format!("{} | {}{value}", hover.title, hover.text));
}

#[test]
fn fields_are_those_legal_and_not_yet_used() {
    offers(
        &machine(r#""Type": "Wait", "Seconds": 1, "End": true, ‸"#),
        expect!["Timestamp, TimestampPath, InputPath, OutputPath, Assign, Comment, QueryLanguage"],
    );
    offers(&machine(r#""Type": "Succeed", "QueryLanguage": "JSONata", "‸""#), expect!["Output, Comment"]);
    offers(&machine(r#""Type": "Task", "Retry": [{"max‸"}]"#), expect!["MaxAttempts, MaxDelaySeconds"]);
    offers(&machine(r#""Type": "Pass", "Parameters": {"‸"}"#), expect![[""]]);
}

#[test]
fn a_field_comes_with_its_punctuation() {
    let json = accept("{\"StartAt\": \"A\", \"States\": {\"A\": {\n  \"Ty‸\"\n  \"End\": true}}}", "Type");
    expect![[r#"
        {"StartAt": "A", "States": {"A": {
          "Type": "‸",
          "End": true}}}"#]]
    .assert_eq(&json);
    expect![[r#"
        States:
          A:
            Type: Wait
            Seconds: ‸
            End: true"#]]
    .assert_eq(&accept("States:\n  A:\n    Type: Wait\n    Sec‸\n    End: true", "Seconds"));
    expect![[r#"
        States:
          A:
            Type: Wait
            Next: ‸"#]]
    .assert_eq(&accept("States:\n  A:\n    Type: Wait\n    ‸", "Next"));
}

#[test]
fn values_are_states_of_the_scope_errors_or_the_fields_own() {
    offers(&machine(r#""Type": "Pass", "Next": ‸"#), expect!["A, Done"]);
    offers(&machine(r#""Type": "Map", "ItemProcessor": {"StartAt": "‸", "States": {"In": {}}}"#), expect!["In"]);
    offers(&machine(r#""Type": "Task", "Catch": [{"ErrorEquals": ["la‸"]}]"#), expect!["Late"]);
    offers("States:\n  A:\n    Type: Pa‸", expect!["Pass, Parallel"]);
    expect![[r#"
        States:
          A:
            Type: Pass
            Next: B‸
          B: {}"#]]
    .assert_eq(&accept("States:\n  A:\n    Type: Pass\n    Next: ‸\n  B: {}", "B"));
}

#[test]
fn paths_are_those_of_the_document_that_the_field_reads() {
    offers(&machine(r#""Type": "Task", "InputPath": "$.order.‸""#), expect!["id, ship to, lines"]);
    offers(&machine(r#""Type": "Task", "Parameters": {"a.$": "States.Array(1, $.‸)"}"#), expect!["id"]);
    offers(&machine(r#""Type": "Task", "ResultSelector": {"a.$": "$.‸"}"#), expect!["Payload"]);
    offers(&machine(r#""Type": "Task", "Parameters": {"a.$": "$$.Execution.‸"}"#), expect!["Name"]);
    offers(&machine(r#""Type": "Task", "Parameters": {"a.$": "$‸"}"#), expect!["$, $total, $$"]);
    assert!(
        accept(&machine(r#""Type": "Pass", "InputPath": "$.order.sh‸""#), "ship to").contains("$.order['ship to']‸\"")
    );
}

#[test]
fn every_intrinsic_is_offered() {
    let offered = completions(&machine(r#""Type": "Pass", "Assign": {"a.$": "States.‸"}"#));
    let (mut labels, mut names): (Vec<_>, _) = (offered.iter().map(|offer| &offer.label).collect(), Intrinsic::NAMES);
    labels.sort();
    names.sort();
    assert_eq!(labels, names);
}

#[test]
fn jsonata_offers_only_the_members_of_states_that_exist_there() {
    let task = |fields: &str| machine(&format!(r#""Type": "Task", "QueryLanguage": "JSONata", {fields}"#));
    offers(&task(r#""Arguments": "{% $states.‸ %}""#), expect!["input, context"]);
    offers(&task(r#""Output": "{% $states.‸ %}""#), expect!["input, result, context"]);
    offers(&task(r#""Catch": [{"Output": "{% $states.‸ %}"}]"#), expect!["input, errorOutput, context"]);
    offers(&task(r#""Output": "{% $count($states.input.order.lines.‸) %}""#), expect!["sku"]);
    offers(&task(r#""Output": "{% 1 + $to‸ %}""#), expect!["$total, $toMillis"]);
}

#[test]
fn every_snippet_is_a_valid_state() {
    let json = "{\"StartAt\": \"A\", \"States\": {\n  ‸\n  \"A\": {\"Type\": \"Succeed\"}}}";
    for marked in [json, "QueryLanguage: JSONata\nStartAt: A\nStates:\n  A: {Type: Succeed}\n  ‸"] {
        let snippets = completions(marked);
        assert_eq!(snippets.len(), 8);
        for snippet in snippets {
            let text = accept(marked, &snippet.label).replace('‸', "");
            let messages: Vec<_> =
                check(&text, &Options::default()).diagnostics.into_iter().map(|d| d.message).collect();
            assert_eq!(
                messages,
                [format!("State \"{}\" is not reachable.", snippet.label.trim_end_matches(" state"))],
                "{text}"
            );
        }
    }
}

#[test]
fn hover_gives_meanings_and_current_values() {
    hovers(
        &machine(r#""Type": "Task", "Result‸Path": "$.a""#),
        expect![
            "ResultPath | Where the result goes in the raw input. $, the default, replaces the input; null drops the result."
        ],
    );
    hovers(&machine(r#""Type": "Task", "InputPath": "$.or‸der.id""#), expect!["$.order.id | number = 7"]);
    hovers(&machine(r#""Type": "Task", "InputPath": "$.no‸ne""#), expect!["$.none | Nothing is here in this run."]);
    hovers(
        &machine(r#""Type": "Pass", "Assign": {"a.$": "Sta‸tes.UUID()"}"#),
        expect!["States.UUID() | A random version 4 UUID."],
    );
    hovers(
        &machine(r#""Type": "Pass", "QueryLanguage": "JSONata", "Output": "{% $states.input.order.i‸d + 1 %}""#),
        expect!["$states.input.order.id | number = 7"],
    );
    hovers(
        &machine(r#""Type": "Pass", "Next": "Do‸ne""#),
        expect!["Done: Fail state, JSONPath | Ends the execution, branch or iteration with an error."],
    );
}

#[test]
fn a_state_is_found_and_renamed_from_any_use() {
    let (text, outline, offset) =
        split("StartAt: ‸A\nStates:\n  A: # first\n    Type: Pass\n    Result: A\n    Next: 'A'\n  B: {}");
    assert_eq!(definition(&outline, offset).unwrap().start, text.find("A: #").unwrap());
    let state = state_name_at(&outline, offset).unwrap();
    expect![[r#"
        StartAt: "Say: hi"
        States:
          "Say: hi": # first
            Type: Pass
            Result: A
            Next: "Say: hi"
          B: {}"#]]
    .assert_eq(&rename(&text, &outline, state, "Say: hi").unwrap().apply(&text));
    assert_eq!(rename(&text, &outline, state, "B"), Err("There is already a state named B.".into()));
}

#[test]
fn any_caret_in_any_unfinished_text_gives_edits_inside_it() {
    let json = machine(
        r#""Type": "Task", "Parameters": {"é.$": "States.Array($.é, $$.a)"}, "Retry": [{"ErrorEquals": ["É"]}]"#,
    );
    let yaml = "QueryLanguage: JSONata\r\nStates:\r\n  É:\r\n    Type: Task\r\n    Output: '{% $states.input.é %}'\r\n    Retry:\r\n    - ErrorEquals:\r\n      - é";
    let (mut random, documents) = (fastrand::Rng::with_seed(3), documents());
    for whole in [json.as_str(), yaml].repeat(40) {
        let cut = whole.floor_char_boundary(random.usize(..whole.len()));
        let text = format!("{}{}", &whole[..cut], &whole[whole.floor_char_boundary(cut + random.usize(..30))..]);
        let outline = check(&text, &Options::default()).outline;
        for offset in 0..=text.len() {
            let spans = complete(&text, &outline, offset, &documents).into_iter().map(|completion| completion.span);
            let mut spans = spans.chain(hover(&text, &outline, offset, &documents).map(|hover| hover.span));
            assert!(spans.all(|span| text.get(span.range()).is_some()), "{offset} in {text}");
        }
    }
}
