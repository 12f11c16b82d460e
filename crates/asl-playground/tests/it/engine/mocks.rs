//! How mocks are chosen, and what is said about bad ones.

use asl_playground::mocks::{Behaviour, MockForm, read_config_file, write_config_file};

use super::{forks::map, tasks::calling, *};

fn each() -> Workspace {
    machine(&map(r#""Type": "Task", "Resource": "fn""#, "")).input("[1, 2, 3]")
}

#[test]
fn attempt_numbers_count_through_the_whole_execution() {
    each()
        .mocks(r#"{"I": {"*": {"Return": "other"}, "1-2": {"Return": "listed"}}}"#)
        .gives(r#"["other","listed","listed"]"#);
}

#[test]
fn running_out_of_mocks_stops_the_run() {
    each()
        .mocks(r#"{"I": {"0": {"Return": 1}}}"#)
        .gives(r#"STOPPED: "I" has mocks, but none for attempt 1. Add one under "1", or under "*" for all others."#);
}

#[test]
fn a_function_answers_each_call_and_its_result_is_wrapped() {
    each().mocks(r#"{"I": {"*": {"Compute": "{% $input * 10 + $attempt %}"}}}"#).gives("[10,21,32]");
    calling(
        "lambda:invoke",
        r#""Parameters": {"FunctionName": "Add", "Payload": {"a": 2, "b": 3}}, "OutputPath": "$.Payload""#,
    )
    .mocks(r#"{"A": {"*": {"Compute": "{% $input.a + $input.b %}"}}}"#)
    .gives("5");
}

#[test]
fn a_function_throws_as_its_service_would() {
    each()
        .mocks(r#"{"I": {"*": {"Compute": "{% $input = 2 ? $error('TooBig: two is plenty') : 0 %}"}}}"#)
        .gives(r#"TooBig: {"errorMessage":"two is plenty","errorType":"TooBig"}"#);
}

#[test]
fn a_bad_mock_is_reported_where_it_stands() {
    let problem = |mocks: &str| {
        let problem = asl_playground::run(&each().mocks(mocks)).problems.remove(0);
        format!("{}: {}", &mocks[problem.span.range()], problem.message)
    };
    assert_eq!(
        problem(r#"{"I": {"Return": 1}}"#),
        r#""Return": "Return" is not an attempt number such as "0", "1-2" or "*""#
    );
    assert_eq!(
        problem(r#"{"I": {"0": {"Seconds": 1}}}"#),
        r#""0": An answer needs exactly one of Return, Compute, Throw and Hang"#
    );
    assert_eq!(
        problem(r#"{"I": {"0-2": {"Hang": true}, "2": {"Hang": true}}}"#),
        r#""I": Attempt 2 of "I" has more than one answer"#
    );
    assert_eq!(problem(r#"{"i": {}}"#), r#""i": No Task is named "i", so this mock is never used"#);
    assert_eq!(problem(r#"{"I" {}}"#), "{: The mocks' text is not valid JSON: expected `:`");
}

#[test]
fn the_form_and_the_text_are_two_views_of_one_mock() {
    let form = MockForm {
        behaviour: Behaviour::Return,
        value: "7".into(),
        failures: 2,
        error: "Busy".into(),
        seconds: 1.5,
        ..MockForm::default()
    };
    let text = form.write("{\n  \"Other\":   {}\n}", "I").unwrap();
    assert!(text.starts_with("{\n  \"Other\":   {},\n  \"I\""), "{text}");
    assert_eq!(MockForm::read(&text, "I"), Some(form));
    machine(r#""I": {"Type": "Task", "Resource": "fn", "Retry": [{"ErrorEquals": ["Busy"]}], "End": true}"#)
        .mocks(&text)
        .gives("7 after 7.5s");
    assert_eq!(MockForm::default().write(&text, "I").unwrap(), "{\n  \"Other\":   {}\n}");
}

#[test]
fn the_form_declines_what_it_could_not_write_back() {
    for table in [
        r#"{"0": {"Return": 1}, "1": {"Return": 2}}"#,
        r#"{"3": {"Return": 1}}"#,
        r#"{"*": {"Return": 1, "Submitted": 2}}"#,
    ] {
        assert_eq!(MockForm::read(&format!(r#"{{"I": {table}}}"#), "I"), None, "{table}");
    }
}

#[test]
fn a_mock_config_file_goes_out_and_comes_back() {
    let workspace = each().mocks(r#"{"I": {"1": {"Return": "one", "Seconds": 2}, "*": {"Return": "other"}}}"#);
    let file = write_config_file(&workspace, "Orders").unwrap();
    assert_eq!(file.left_out, [r#"Seconds of "I" in Current"#]);
    assert!(!file.text.contains('*'), "{}", file.text);
    let cases = read_config_file(&file.text.parse().unwrap()).unwrap();
    each().mocks(&cases[0].mocks).gives(r#"["other","one","other"]"#);
}

#[test]
fn a_test_case_that_names_a_missing_response_is_refused() {
    let file =
        r#"{"StateMachines": {"M": {"TestCases": {"Happy": {"I": "Gone"}}}}, "MockedResponses": {}}"#.parse().unwrap();
    assert_eq!(
        read_config_file(&file).unwrap_err(),
        r#"The test case "Happy" gives "I" the response "Gone", which is not in MockedResponses."#
    );
}
