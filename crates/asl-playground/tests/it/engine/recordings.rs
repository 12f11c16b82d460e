//! Replaying a real execution's history.

use asl_playground::recording::{History, first_difference};
use asl_value::object;

use super::{forks::map, *};

fn exported(workspace: &Workspace) -> Vec<Value> {
    asl_playground::run(workspace).trace().unwrap().history(ExecutionId::MAIN).collect()
}

fn imported(events: Vec<Value>, definition: &Workspace) -> Workspace {
    History::read(&object! { "events" => events }).unwrap().replay_in(definition)
}

fn difference(workspace: &Workspace) -> String {
    first_difference(workspace.recording.as_ref().unwrap(), &asl_playground::run(workspace))
        .map_or("none".into(), |found| found.message)
}

fn order(result_path: &str) -> Workspace {
    machine(&format!(
        r#""Charge": {{"Type": "Task", "Resource": "arn:aws:states:::sqs:sendMessage.waitForTaskToken", "HeartbeatSeconds": 4, "TimeoutSeconds": 20,
              "Parameters": {{"QueueUrl": "q", "MessageBody.$": "$.ids"}}, "ResultPath": "{result_path}", "Retry": [{{"ErrorEquals": ["States.ALL"]}}], "Next": "M"}}, {}"#,
        map(r#""Type": "Task", "Resource": "fn""#, r#""ItemsPath": "$.ids","#)
    ))
}

fn production() -> Workspace {
    order("$.paid").input(r#"{"ids": [1, 2, 3]}"#).mocks(
        r#"{"Charge": {"0": {"Throw": {"Error": "Busy"}, "Seconds": 1.5}, "1": {"Hang": true, "HeartbeatEvery": 1}, "2": {"Return": 7, "Seconds": 9, "HeartbeatEvery": 1}},
            "I": {"0": {"Return": "a", "Seconds": 3}, "1": {"Return": "b", "Seconds": 1}, "2": {"Return": "c"}}}"#,
    )
}

#[test]
fn an_exported_history_replays_as_the_same_run() {
    let replay = imported(exported(&production()), &order("$.paid"));
    assert_eq!(exported(&replay), exported(&production()));
    assert_eq!(difference(&replay), "none");
}

#[test]
fn answers_follow_their_arguments_when_iterations_started_in_another_order() {
    let definition = machine(&map(r#""Type": "Task", "Resource": "fn""#, ""));
    let mut events =
        exported(&definition.clone().input("[3, 1, 2]").mocks(r#"{"I": {"*": {"Compute": "{% $input * 10 %}"}}}"#));
    events[0] = events[0].to_json().replace("[3,1,2]", "[1,2,3]").parse().unwrap();
    imported(events, &definition).gives("[10,20,30]");
}

#[test]
fn the_first_difference_names_the_state_and_the_place() {
    let replay = imported(exported(&production()), &order("$.receipt"));
    assert_eq!(difference(&replay), r#"The output of "Charge" has 7 at $.receipt, where the real run had nothing."#);
}

#[test]
fn the_consoles_export_and_a_reversed_list_read_the_same() {
    let console = r#"[{"id": "2", "previousEventId": "0", "type": "PassStateEntered", "timestamp": "1700000000500", "stateEnteredEventDetails": {"name": "A", "input": "{}"}},
        {"id": "1", "previousEventId": "0", "type": "ExecutionStarted", "timestamp": "1700000000000", "executionStartedEventDetails": {"input": "{\"a\":1}"}}]"#;
    let replay = History::read(&console.parse().unwrap()).unwrap().replay_in(&Workspace::default());
    assert_eq!(
        (replay.input.as_str(), replay.start_time.as_deref()),
        ("{\n  \"a\": 1\n}", Some("2023-11-14T22:13:20Z"))
    );
}

#[test]
fn a_history_without_data_is_refused_with_the_remedy() {
    let bare =
        r#"{"events": [{"id": 1, "type": "ExecutionStarted", "executionStartedEventDetails": {}}]}"#.parse().unwrap();
    assert!(History::read(&bare).err().unwrap().contains("--include-execution-data"));
}
