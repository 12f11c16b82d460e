//! What a pasted or opened text turns out to be.

use asl_playground::{
    RunStatus, Workspace,
    import::{Import, Machine, Source, import},
    run,
};
use expect_test::{Expect, expect};

#[track_caller]
fn opens(text: &str, expected: Expect) {
    let show = |Machine { name, definition, machine_type, substitutions }: &Machine| match definition {
        Source::Text(text) => {
            format!("{name} {machine_type:?} {substitutions:?}\n{}\n", text.split_whitespace().collect::<String>())
        }
        Source::File(path) => format!("{name} {machine_type:?} {substitutions:?}\nneeds {path}\n"),
    };
    expected.assert_eq(&match import(text) {
        Ok(Import::Definition) => "a definition".into(),
        Ok(Import::Template(machines)) => machines.iter().map(show).collect(),
        Ok(Import::Description(machine)) => show(&machine),
        Ok(Import::Workspace(workspace)) => format!("a workspace with the input {}", workspace.input),
        Err(message) => message,
    });
}

const SAM: &str = r#"
Transform: AWS::Serverless-2016-10-31
Parameters:
  Delay: {Type: Number, Default: 3}
Resources:
  Work: {Type: AWS::Serverless::Function}
  Parent:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionSubstitutions:
        WorkArn: !GetAtt Work.Arn
        Table: !Ref Orders
      Definition:
        StartAt: Nap
        States:
          Nap: {Type: Wait, Seconds: !Ref Delay, Next: Call}
          Call: {Type: Task, Resource: "${WorkArn}", Next: Start}
          Start:
            Type: Task
            Resource: !Sub arn:${AWS::Partition}:states:::states:startExecution.sync:2
            Parameters:
              StateMachineArn: !Ref Child
            OutputPath: $.Output
            End: true
  Child:
    Type: AWS::StepFunctions::StateMachine
    Properties:
      StateMachineType: EXPRESS
      DefinitionString: !Sub
        - |
          {"StartAt": "A", "States": {"A": {"Type": "Pass", "Result": "${Word}", "End": true}}}
        - Word: hello
  Elsewhere:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: flows/elsewhere.asl.json
"#;

#[test]
fn a_template_gives_each_machine_or_the_file_that_it_needs() {
    opens(SAM, expect![[""]]);
}

#[test]
fn a_templates_machines_run_and_start_each_other() {
    let workspace = Workspace { definition: SAM.replace('\n', "\r\n"), ..Workspace::default() }.unwrapped().unwrap();
    assert_eq!(run(&workspace).status(), RunStatus::Succeeded);
}

#[test]
fn a_synthesised_template_is_joined_back_together() {
    opens(
        r#"{"Resources": {"Flow1A2B": {"Type": "AWS::StepFunctions::StateMachine", "Properties": {
            "StateMachineName": "orders", "DefinitionString": {"Fn::Join": ["", [
                "{\"StartAt\":\"A\",\"States\":{\"A\":{\"Type\":\"Task\",\"End\":true,\"Resource\":\"arn:",
                {"Ref": "AWS::Partition"}, ":states:::sqs:sendMessage\",\"Parameters\":{\"QueueUrl\":\"",
                {"Fn::GetAtt": ["Queue", "QueueUrl"]}, "\"}}}}"]]}}}}}"#,
        expect![[""]],
    );
}

#[test]
fn a_description_gives_its_definition_and_type() {
    opens(
        r#"{"stateMachineArn": "arn:aws:states:us-east-1:123456789012:stateMachine:orders", "name": "orders",
            "type": "EXPRESS", "definition": "{\"StartAt\":\"A\",\"States\":{\"A\":{\"Type\":\"Succeed\"}}}"}"#,
        expect![[""]],
    );
}

#[test]
fn a_saved_workspace_opens_or_says_what_is_wrong_with_it() {
    opens("\u{feff}{\"definition\": \"{}\", \"input\": \"[1]\"}", expect![[""]]);
    opens(r#"{"definition": "{}", "type": "FAST"}"#, expect![[""]]);
}

#[test]
fn a_definition_is_one_however_broken() {
    for text in
        [r#"{"StartAt": "A", "Sta"#, "“A”: {“Type”: “Pass”}", "States:\n  A: {}", "```\n{\"Type\": \"Wait\"}\n```"]
    {
        assert_eq!(import(text), Ok(Import::Definition), "{text}");
    }
}

#[test]
fn anything_else_is_told_what_was_expected() {
    opens("name,age\nAda,36", expect![[""]]);
    opens("Resources:\n  Bucket: {Type: AWS::S3::Bucket}", expect![[""]]);
    opens("Resources:\n  A: 1\n B: 2", expect![[""]]);
}
