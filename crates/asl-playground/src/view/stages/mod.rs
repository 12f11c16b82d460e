//! The data flow of one visit: each stage in order, with its field as written and the document that it made.

mod plan;
mod work;

use asl_engine::{Ending, Section, Trace, Visit, VisitId, Way};
use asl_syntax::{QueryLanguage, State, StateKind, StateOutline, TransitionKind};
use asl_value::Value;
use serde::{Deserialize, Serialize};

use super::{Child, Failure, Tone, Tree, Trees, Window};
use crate::Run;
use plan::Plan;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    /// The field's value, if that is not an object or an array; or its default.
    pub field: Option<String>,
    /// Whether the field is absent, so that the data passed through.
    pub is_default: bool,
    pub note: Option<String>,
    pub tone: Tone,
    pub contents: Vec<Content>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// The field as written.
    Template(Tree),
    /// The data after the stage.
    Document(Tree),
    Entries(Vec<Entry>),
    Children(Window<Child>),
    Failure(Failure),
}

/// An attempt, or a Choice rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub tone: Tone,
    pub label: String,
    pub summary: String,
    pub aside: String,
}

struct Flow<'a> {
    run: &'a Run,
    trace: &'a Trace,
    id: VisitId,
    visit: &'a Visit,
    state: &'a State,
    written: &'a StateOutline,
    trees: &'a mut Trees,
    plans: Vec<Plan>,
}

pub(super) fn stages(run: &Run, trace: &Trace, id: VisitId, written: &StateOutline, trees: &mut Trees) -> Vec<Stage> {
    let visit = &trace[id];
    let mut flow = Flow { run, trace, id, visit, state: trace.state(id), written, trees, plans: Vec::new() };
    let (way, ended_by) = match &visit.ending {
        Ending::Exited { way, .. } => (*way, None),
        // The rule or catcher that was taken can itself fail.
        Ending::Failed(failure) => match failure.field.filter(|_| failure.visit == Some(id)) {
            Some(field) if let Section::Catch(index) = field.section => (Way::Catcher(index), Some(&**failure)),
            Some(field) if let (Section::Choices(index), "Assign" | "Output") = (field.section, field.name) => {
                (Way::Rule(index), Some(&**failure))
            }
            _ => (Way::State, Some(&**failure)),
        },
        Ending::Running | Ending::Aborted => (Way::State, None),
    };

    flow.entry();
    flow.work(way);
    let Way::Catcher(catcher) = way else {
        flow.exit(way, true);
        return flow.finish(ended_by);
    };
    flow.exit(Way::State, false);
    let caught = visit.attempts.last().and_then(|attempt| attempt.failure.as_deref());
    let mut stages = flow.finish(caught);
    flow.catch(catcher, caught.map(asl_engine::Failure::error_output));
    stages.extend(flow.finish(ended_by));
    stages
}

impl Flow<'_> {
    fn is_jsonpath(&self) -> bool {
        self.state.language == QueryLanguage::JsonPath
    }

    fn entry(&mut self) {
        let visit = self.visit;
        self.add(Plan::named("Input").making(Some(&visit.input)));
        if !visit.variables.is_empty() {
            self.add(Plan::named("Variables").making(Some(&visit.variables.clone().into())));
        }
        if self.is_jsonpath() && !matches!(self.state.kind, StateKind::Fail { .. }) {
            let plan = self.field(Section::State, "InputPath").or_default("$", "keeps the whole input");
            self.add(plan.making(visit.effective_input.as_ref()));
        }
    }

    /// The stages after the state's work. If it was not left this way, the visit's last values are the catcher's.
    fn exit(&mut self, way: Way, was_taken: bool) {
        let (visit, kind) = (self.visit, &self.state.kind);
        let forks_or_calls = matches!(kind, StateKind::Task(_) | StateKind::Parallel { .. } | StateKind::Map(_));
        let has_result = forks_or_calls || matches!(kind, StateKind::Pass { .. });
        let output = visit.output.as_ref().filter(|_| was_taken);
        if self.is_jsonpath() && forks_or_calls {
            let plan = self.field(Section::State, "ResultSelector").or_default("", "keeps the whole result");
            self.add(plan.making(visit.after_result_selector.as_ref()));
        }
        if self.is_jsonpath() && has_result {
            self.result_path(Section::State, "the result", visit.after_result_path.as_ref().filter(|_| was_taken));
        }
        let section = asl_engine::exit_of(self.state, way).0;
        self.assign(section, was_taken);
        if self.is_jsonpath() {
            self.add(self.field(Section::State, "OutputPath").or_default("$", "passes everything on").making(output));
        }
        self.output(section, if has_result { "the result" } else { "the input" }, output);
    }

    fn catch(&mut self, index: usize, error_output: Option<Value>) {
        let (visit, section) = (self.visit, Section::Catch(index));
        let plan = Plan::named("Catch").labelled(self.written.label(TransitionKind::Catch(index)));
        self.add(plan.making(error_output.as_ref()).toned(Tone::Warn));
        if self.is_jsonpath() {
            self.result_path(section, "the error", visit.after_result_path.as_ref());
        }
        self.assign(section, true);
        self.output(section, "the error", visit.output.as_ref());
    }

    fn result_path(&mut self, section: Section, subject: &str, merged: Option<&Value>) {
        let plan = self.field(section, "ResultPath").or_default("$", &format!("{subject} replaces the input"));
        self.add(plan.making(merged).changed_from(&self.visit.input));
    }

    fn assign(&mut self, section: Section, was_taken: bool) {
        let assigned = self.visit.assigned.clone().filter(|_| was_taken).map(Value::from);
        let plan = self.field(section, "Assign").making(assigned.as_ref());
        self.add_if_written(plan.changed_from(&self.visit.variables.clone().into()));
    }

    fn output(&mut self, section: Section, default: &str, output: Option<&Value>) {
        let plan = match self.field(section, "Output") {
            _ if self.is_jsonpath() => Plan::named("Output"),
            plan if plan.is_written => plan,
            _ => Plan::named("Output").noted(format!("By default, {default}")),
        };
        self.add(plan.making(output).toned(Tone::Good));
    }
}
