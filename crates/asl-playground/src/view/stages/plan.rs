//! A stage in the making, and the cut at the stage where a visit failed or stopped.

use asl_engine::{Ending, Field, Section};
use asl_value::Value;

use super::{Content, Flow, Stage};
use crate::view::{Failure, Tone, shorten};

pub(super) struct Plan {
    stage: Stage,
    pub is_written: bool,
    pub is_reached: bool,
    field: Option<Field>,
    template: Option<Value>,
    document: Option<Value>,
    before: Option<Value>,
}

impl Plan {
    pub fn named(name: &str) -> Plan {
        let (name, contents) = (name.to_owned(), Vec::new());
        let stage = Stage { name, field: None, is_default: false, note: None, tone: Tone::Active, contents };
        Plan { stage, is_written: false, is_reached: false, field: None, template: None, document: None, before: None }
    }

    /// What an absent field stands for, and what that does.
    pub fn or_default(mut self, value: &str, effect: &str) -> Plan {
        if !self.is_written {
            self.stage.field = (!value.is_empty()).then(|| value.to_owned());
            self.stage.is_default = true;
            self = self.noted(format!("default: {effect}")).toned(Tone::Plain);
        }
        self
    }

    /// A stage that made nothing was not reached.
    pub fn making(self, document: Option<&Value>) -> Plan {
        Plan { is_reached: document.is_some(), document: document.cloned(), ..self }
    }

    pub fn reached(self, is_reached: bool) -> Plan {
        Plan { is_reached, ..self }
    }

    pub fn changed_from(self, before: &Value) -> Plan {
        Plan { before: Some(before.clone()), ..self }
    }

    pub fn labelled(mut self, field: String) -> Plan {
        self.stage.field = Some(field);
        self
    }

    pub fn noted(mut self, note: impl Into<String>) -> Plan {
        self.stage.note = Some(note.into());
        self
    }

    pub fn toned(mut self, tone: Tone) -> Plan {
        self.stage.tone = tone;
        self
    }

    pub fn with(mut self, content: Content) -> Plan {
        self.stage.contents.push(content);
        self
    }
}

impl Flow<'_> {
    /// The stage of the field that JSONPath calls `name`.
    pub(super) fn field(&self, section: Section, name: &'static str) -> Plan {
        self.spelt(section.field(self.state, name))
    }

    pub(super) fn spelt(&self, field: Field) -> Plan {
        let written = self.written.node.at(&field.to_string()).map(asl_syntax::Node::to_value);
        let mut plan = Plan { field: Some(field), is_written: written.is_some(), ..Plan::named(field.name) };
        match written {
            Some(Value::String(text)) => plan.stage.field = Some(shorten(&text, 2000)),
            Some(Value::Object(_) | Value::Array(_)) => plan.template = written,
            other => plan.stage.field = other.map(|value| value.to_json()),
        }
        plan
    }

    pub(super) fn add(&mut self, plan: Plan) {
        self.plans.push(plan);
    }

    pub(super) fn add_if_written(&mut self, plan: Plan) {
        self.plans.extend(plan.is_written.then_some(plan));
    }

    /// The stages planned so far, up to the one that failed or was cut short.
    pub(super) fn finish(&mut self, failure: Option<&asl_engine::Failure>) -> Vec<Stage> {
        let mut plans = std::mem::take(&mut self.plans);
        let unreached = plans.iter().position(|plan| !plan.is_reached);
        // A failure that rose from a branch names a field of some other state.
        let field = failure.filter(|failure| failure.visit == Some(self.id)).and_then(|failure| failure.field);
        let planned = field.and_then(|field| plans.iter().position(|plan| plan.field == Some(field)));
        if let Some(end) = planned.or(unreached) {
            plans.truncate(end + 1);
            let last = &mut plans[end];
            // Such as `TimeoutSecondsPath`, which has no stage while it works.
            let unplanned = field.filter(|field| planned.is_none() && !matches!(field.section, Section::Choices(_)));
            if let Some(culprit) = unplanned.map(|field| self.spelt(field)).filter(|plan| plan.is_written) {
                *last = culprit;
            }
            let stage = &mut last.stage;
            (stage.is_default, last.document) = (false, None);
            match (failure, &self.visit.ending) {
                (Some(failure), _) => {
                    stage.tone = Tone::Bad;
                    stage.contents.push(Content::Failure(Failure::of(self.run, failure)));
                }
                (None, Ending::Aborted) => (stage.tone, stage.note) = (Tone::Warn, Some("Cancelled here".to_owned())),
                (None, _) => (stage.tone, stage.note) = (Tone::Warn, Some("The run ended here".to_owned())),
            }
        }
        plans.into_iter().map(|plan| self.draw(plan)).collect()
    }

    fn draw(&mut self, Plan { mut stage, field, template, document, before, .. }: Plan) -> Stage {
        let id = format!("{}/{}", self.state.name, field.map_or(stage.name.clone(), |field| field.to_string()));
        if let Some(template) = template {
            stage.contents.insert(0, Content::Template(self.trees.show(format!("template/{id}"), template, None)));
        }
        if let Some(document) = document.filter(|_| !stage.is_default) {
            stage.contents.push(Content::Document(self.trees.show(format!("document/{id}"), document, before)));
        }
        stage
    }
}
