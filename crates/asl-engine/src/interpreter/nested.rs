//! A Task that really starts another machine.

use asl_query::timestamp;
use asl_syntax::{Pattern, ResourceKind};
use asl_value::{Text, Value, object};

use super::{Flow, Interpreter, execution::Launch, frame::FrameId};
use crate::{
    ACCOUNT, ExecutionId, Failure, MachineId, REGION, Reason, Source, Status, VisitId,
    limits::NAME_CHARACTERS,
    limits::playground::{EXECUTION_DEPTH, STATE_DEPTH},
};

/// How a Task relates to the execution that it starts.
#[derive(Clone, Copy, PartialEq)]
enum Relation {
    Optimized(Pattern),
    /// `aws-sdk:sfn:startExecution`.
    Sdk,
    /// `aws-sdk:sfn:startSyncExecution`, which succeeds however the execution ends.
    SdkSync,
}

impl Interpreter {
    fn relation(&self, frame: FrameId) -> Option<Relation> {
        self.resource(frame).map(|resource| match (&resource.kind, resource.pattern()) {
            (ResourceKind::Integration { action, .. }, _) if action == "startSyncExecution" => Relation::SdkSync,
            (ResourceKind::Integration { sdk: true, .. }, Pattern::RequestResponse) => Relation::Sdk,
            (_, pattern) => Relation::Optimized(pattern),
        })
    }

    /// Gives the call's ending if it has one at once.
    pub(super) fn start_nested(&mut self, frame: FrameId, machine: MachineId) -> Option<Flow<Value>> {
        let above = |id: &ExecutionId| Some(self.trace[self.trace[*id].parent?.visit].execution);
        if std::iter::successors(Some(self.frames[frame].execution), above).count() >= EXECUTION_DEPTH {
            let why =
                format!("Executions started one another {EXECUTION_DEPTH} deep, which is the playground's limit.");
            return Some(Err(Failure::stopped(why).into()));
        }
        let around = |id: &VisitId| Some(self.trace[*id].parent?.visit);
        if std::iter::successors(Some(self.visit_id(frame)), around).count() > STATE_DEPTH {
            let why = format!(
                "This Task is inside at least {STATE_DEPTH} other states, the deepest that the playground goes."
            );
            return Some(Err(Failure::stopped(why).into()));
        }
        let (relation, arguments) = (self.relation(frame)?, &self.visit(frame).call()?.arguments);
        let input = match arguments.get("Input") {
            None | Some(Value::Null) => Value::empty_object(),
            Some(Value::String(text)) => match text.parse() {
                Ok(input) => input,
                Err(error) => {
                    let cause = format!("Invalid State Machine Execution Input: '{error}'");
                    return Some(Err(Failure::new(
                        "StepFunctions.InvalidExecutionInputException",
                        cause,
                        Reason::Task,
                    )
                    .into()));
                }
            },
            Some(input) => input.clone(),
        };
        let name = arguments.get("Name").and_then(Value::as_text).cloned();
        if let Some(Err(refusal)) = name.as_ref().map(|name| self.claim_name(machine, name)) {
            return Some(Err(refusal));
        }
        let answers_at_once = matches!(relation, Relation::Sdk | Relation::Optimized(Pattern::RequestResponse));
        let id = self.launch(Launch {
            name,
            parent: Some(self.as_parent(frame, 0)),
            waiter: (!answers_at_once).then_some(frame),
            ..Launch::of(&self.trace, machine, input)
        });
        self.visit_mut(frame).call_mut()?.execution = Some(id);
        let date = if relation == Relation::Sdk { iso_date(self.trace.now) } else { self.trace.now.into() };
        let response = object! { "ExecutionArn" => self.trace.execution_arn(id), "StartDate" => date };
        if answers_at_once {
            return Some(Ok(response));
        }
        if relation != Relation::SdkSync {
            self.submit(frame, response);
        }
        None
    }

    fn claim_name(&mut self, machine: MachineId, name: &Text) -> Flow {
        let is_forbidden =
            |next: char| next.is_whitespace() || next.is_control() || r##"<>{}[]?*"#%\^|~`$&,;:/"##.contains(next);
        let (error, cause) = if !(1..=NAME_CHARACTERS).contains(&name.chars().count()) || name.contains(is_forbidden) {
            ("StepFunctions.InvalidNameException", format!("Invalid Name: '{name}'"))
        } else if self.execution_names.insert((machine, name.clone())) {
            return Ok(());
        } else {
            let arn = format!("arn:aws:states:{REGION}:{ACCOUNT}:execution:{}:{name}", self.trace[machine].name);
            ("StepFunctions.ExecutionAlreadyExistsException", format!("Execution Already Exists: '{arn}'"))
        };
        Err(Failure::new(error, cause, Reason::Task).into())
    }

    pub(super) fn nested_ended(&mut self, frame: FrameId, id: ExecutionId) {
        let as_text = |payload: &Value| payload.to_json().into();
        let description = match self.relation(frame) {
            Some(Relation::Optimized(Pattern::WaitForTaskToken)) => return self.ask_for_unsent_token(frame),
            Some(Relation::SdkSync) => {
                return self.await_ending(frame, Some((0, Ok(self.trace.describe(id, as_text, iso_date)))), None);
            }
            Some(Relation::Optimized(Pattern::Sync2)) => self.trace.describe(id, Value::clone, Value::from),
            _ => self.trace.describe(id, as_text, Value::from),
        };
        let ending = match self.trace[id].status {
            Status::Succeeded(_) => Ok(description),
            _ => Err(Failure::new("States.TaskFailed", description.to_json(), Reason::Task).into()),
        };
        self.await_ending(frame, Some((0, ending)), None);
    }

    /// The execution ended without sending the token back, so only a person still can.
    fn ask_for_unsent_token(&mut self, frame: FrameId) {
        let token = self.visit(frame).call().and_then(|call| call.token.as_ref());
        if token.is_some_and(|token| self.tokens.contains_key(token)) {
            self.asking.insert(frame);
            self.visit_mut(frame).call_mut().into_iter().for_each(|call| call.source = Some(Source::Person));
        }
    }

    pub(super) fn release_nested(&mut self, frame: FrameId, cut_short: bool) {
        let Some(id) = self.visit(frame).call().and_then(|call| call.execution) else { return };
        self.running[id.0 as usize].waiter = None;
        if cut_short && matches!(self.relation(frame), Some(Relation::Optimized(Pattern::Sync | Pattern::Sync2))) {
            self.abort_execution(id);
        }
    }
}

pub(super) fn iso_date(time: crate::Time) -> Value {
    timestamp::format(time).into()
}
