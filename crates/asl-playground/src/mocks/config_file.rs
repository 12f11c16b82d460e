//! Step Functions Local's MockConfigFile, in and out.

use asl_value::{Object, Text, Value, object};

use crate::{Part, TestCase, Workspace, problem::parse_json};

/// Whether the document is meant as a MockConfigFile.
pub fn is_config_file(document: &Value) -> bool {
    document.get("MockedResponses").is_some()
        || document.get("StateMachines").is_some_and(|machines| machines.as_object().is_some())
}

/// Every test case in the file. If it has several machines, each name starts with its machine's: `Orders#Happy`.
pub fn read_config_file(document: &Value) -> Result<Vec<TestCase>, String> {
    let machines = entries(document.get("StateMachines"));
    let mut cases = Vec::new();
    for (machine, settings) in machines {
        for (case, states) in entries(settings.get("TestCases")) {
            let mocks = entries(Some(states)).iter().map(|(state, name)| {
                let response = name.as_str().and_then(|name| document.get("MockedResponses")?.get(name));
                let missing = || format!("The test case \"{case}\" gives \"{state}\" the response {name}, which is not in MockedResponses.");
                Ok((state.clone(), response.ok_or_else(missing)?.clone()))
            });
            let mocks = Value::Object(mocks.collect::<Result<_, String>>()?).to_pretty_json();
            cases.push(TestCase {
                name: if machines.len() > 1 { format!("{machine}#{case}") } else { case.to_string() },
                mocks,
            });
        }
    }
    if cases.is_empty() {
        return Err("This MockConfigFile has nothing under StateMachines.<name>.TestCases.".into());
    }
    Ok(cases)
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct ConfigFile {
    pub text: String,
    /// What Step Functions Local has no way to say, and so is not in the file.
    pub left_out: Vec<String>,
}

/// How many attempts `*` is spelt out for.
const LAST_ATTEMPT: usize = 999;

/// The workspace's test cases, and its current mocks if they are not one of them.
pub fn write_config_file(workspace: &Workspace, machine: &str) -> Result<ConfigFile, String> {
    let is_listed = workspace.test_cases.iter().any(|case| case.mocks == workspace.mocks);
    let current = (!is_listed).then_some(("Current", &workspace.mocks));
    let (mut cases, mut responses, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
    for (case, mocks) in workspace.test_cases.iter().map(|case| (case.name.as_str(), &case.mocks)).chain(current) {
        let mocks = parse_json(Part::Mocks, "", mocks).map_err(|problem| problem.message)?;
        let states = entries(Some(&mocks)).iter().map(|(state, table)| {
            let name = Text::from(format!("{case}/{state}"));
            responses.push((
                name.clone(),
                local_table(table, |field| left_out.push(format!("{field} of \"{state}\" in {case}"))),
            ));
            (state.clone(), name.into())
        });
        cases.push((Text::from(case), Value::Object(states.collect())));
    }
    left_out.dedup();
    let file = object! {
        "StateMachines" => object! { machine => object! { "TestCases" => Object::from_iter(cases) } },
        "MockedResponses" => Object::from_iter(responses),
    };
    Ok(ConfigFile { text: file.to_pretty_json() + "\n", left_out })
}

/// Local knows only numbered attempts, `Return` and `Throw`.
fn local_table(table: &Value, mut leave_out: impl FnMut(&str)) -> Value {
    let entries = entries(Some(table));
    let mut listed: Vec<_> = entries.iter().filter_map(|(key, _)| super::attempts(key)?.range().cloned()).collect();
    listed.sort_by_key(|range| *range.start());
    let starts = [0].into_iter().chain(listed.iter().map(|range| range.end().saturating_add(1)));
    let ends = listed.iter().map(|range| *range.start()).chain([LAST_ATTEMPT + 1]);
    let gaps: Vec<Text> = starts
        .zip(ends)
        .filter(|(start, end)| start < end)
        .map(|(start, end)| super::attempts_key(start..=end - 1).into())
        .collect();
    let mut local = Vec::new();
    for (key, answer) in entries {
        let (known, unknown): (Vec<_>, Vec<_>) =
            self::entries(Some(answer)).iter().cloned().partition(|(name, _)| name == "Return" || name == "Throw");
        unknown.iter().for_each(|(name, _)| leave_out(name));
        let keys = if key == "*" { &gaps[..] } else { std::slice::from_ref(key) };
        let answer = (!known.is_empty()).then(|| Value::from(Object::from_distinct(known)));
        local.extend(keys.iter().filter_map(|key| Some((key.clone(), answer.clone()?))));
    }
    Object::from_iter(local).into()
}

fn entries(value: Option<&Value>) -> &[(Text, Value)] {
    value.and_then(Value::as_object).map_or(&[], Object::entries)
}
