//! The stages that are particular to each type of state.

use asl_engine::{Attempt, Field, Section, Source, Way};
use asl_query::timestamp;
use asl_syntax::{Map, StateKind, TransitionKind};
use asl_value::Value;

use super::{Content, Entry, Flow, plan::Plan};
use crate::view::{
    FIRST_ROWS, Tone, children,
    words::{count, duration, elapsed, error_and_cause},
};

/// Of more attempts or rules than this, the last are listed.
const MAX_ENTRIES: usize = 100;

impl Flow<'_> {
    pub(super) fn work(&mut self, way: Way) {
        let result = self.visit.result.as_ref();
        match &self.state.kind {
            StateKind::Pass { .. } => {
                if self.is_jsonpath() {
                    self.arguments();
                    let plan = self.field(Section::State, "Result");
                    self.add(
                        if plan.is_written { Plan::named("Result") } else { plan.or_default("", "the input") }
                            .making(result),
                    );
                }
            }
            StateKind::Task(_) => self.task(),
            StateKind::Choice { rules } => self.choice(rules.len(), way),
            StateKind::Wait(_) => self.wait(),
            StateKind::Succeed => {}
            StateKind::Fail { .. } => self.add(Plan::named("Fail")),
            StateKind::Parallel { .. } => {
                self.arguments();
                self.fork("Branches");
                self.add(Plan::named("Result").making(result));
            }
            StateKind::Map(map) => {
                self.items(map);
                self.fork(if map.distributed.is_some() { "Child executions" } else { "Iterations" });
                self.add_if_written(self.field(Section::State, "ResultWriter").reached(result.is_some()));
                self.add(Plan::named("Result").making(result));
            }
        }
    }

    fn arguments(&mut self) {
        let plan = self.field(Section::State, "Parameters").or_default("", "uses the input as it is");
        self.add(plan.making(self.visit.arguments.as_ref()));
    }

    fn task(&mut self) {
        self.arguments();
        self.retries();
        if self.visit.call().is_some_and(|call| call.execution.is_some()) {
            self.add(
                Plan::named("Nested execution")
                    .with(Content::Children(children(self.trace, self.id, FIRST_ROWS)))
                    .reached(true),
            );
        }
        let plan = Plan::named("Task result").making(self.visit.result.as_ref());
        self.add(match self.visit.call().and_then(|call| call.source) {
            Some(Source::Mock) => plan.noted("From the mock"),
            Some(Source::Echo) => plan.noted("No mock, so the Task echoed its input").toned(Tone::Warn),
            Some(Source::Sample) => plan.noted("No mock, so this is a sample response").toned(Tone::Warn),
            Some(Source::Person) => plan.noted("Your answer"),
            Some(Source::Execution) => plan.noted("From another execution"),
            None => plan,
        });
    }

    fn retries(&mut self) {
        let attempts = &self.visit.attempts;
        if attempts.iter().all(|attempt| attempt.retry.is_none()) {
            return;
        }
        let entry = |(index, attempt): (usize, &Attempt)| {
            let (tone, summary) = match &attempt.failure {
                Some(failure) => (Tone::Bad, error_and_cause(failure)),
                None if self.visit.result.is_some() => (Tone::Good, "Succeeded".to_owned()),
                None => (Tone::Plain, "Did not finish".to_owned()),
            };
            Entry {
                tone,
                label: format!("Attempt {}", index + 1),
                summary,
                aside: elapsed(self.trace, attempt.started),
            }
        };
        let entries = attempts.iter().enumerate().skip(attempts.len().saturating_sub(MAX_ENTRIES)).map(entry).collect();
        self.add(
            Plan::named("Retry").noted(count(attempts.len(), "attempt")).with(Content::Entries(entries)).reached(true),
        );
    }

    fn choice(&mut self, rules: usize, way: Way) {
        let failed_rule = match self.visit.failure().and_then(|failure| failure.field) {
            Some(Field { section: Section::Choices(index), .. }) => Some(index),
            _ => None,
        };
        let matched = if let Way::Rule(index) = way { Some(index) } else { None };
        let refused = matched.or(failed_rule).unwrap_or(rules);
        let transitions = &self.written.transitions;
        let entry = |kind: TransitionKind, is_taken: bool| {
            let (label, summary) = match kind {
                TransitionKind::Rule(index) => (format!("Rule {}", index + 1), self.written.label(kind)),
                _ => ("Default".to_owned(), String::new()),
            };
            let target = &transitions.iter().find(|transition| transition.kind == kind)?.target.name;
            let (tone, aside) =
                if is_taken { (Tone::Good, format!("→ {target}")) } else { (Tone::Plain, "false".to_owned()) };
            Some(Entry { tone, label, summary, aside })
        };
        let taken = matched.map(TransitionKind::Rule).or(failed_rule.is_none().then_some(TransitionKind::Default));
        let taken = taken.and_then(|kind| entry(kind, true));
        // A rule that could not be evaluated gets a stage of its own, after those that were false.
        let is_reached = taken.is_some() || failed_rule.is_some();
        let refused = (refused.saturating_sub(MAX_ENTRIES)..refused)
            .filter_map(|index| entry(TransitionKind::Rule(index), false));
        let entries: Vec<Entry> = refused.chain(taken).collect();
        if !entries.is_empty() {
            self.add(Plan::named("Choices").with(Content::Entries(entries)).reached(is_reached));
        }
        if let Some(index) = failed_rule.filter(|_| matched.is_none()) {
            let plan = Plan::named(&format!("Rule {}", index + 1));
            self.add(plan.labelled(self.written.label(TransitionKind::Rule(index))));
        }
    }

    fn wait(&mut self) {
        let visit = self.visit;
        let mut fields = ["Seconds", "SecondsPath", "Timestamp", "TimestampPath"].into_iter();
        let name = fields.find(|name| self.written.node.get(name).is_some()).unwrap_or("Seconds");
        let plan = self.field(Section::State, name);
        let failed_later = visit.failure().and_then(|failure| failure.field).is_some_and(|field| field.name != name);
        self.add(match visit.ended.filter(|_| visit.output.is_some() || failed_later) {
            Some(ended) => {
                let waited = format!("Waited {}, until {}", duration(ended - visit.entered), timestamp::format(ended));
                plan.noted(waited).reached(true)
            }
            None => plan,
        });
    }

    fn items(&mut self, map: &Map) {
        let is_forked = self.is_forked();
        let fork = self.visit.fork().filter(|fork| is_forked || !fork.items.is_empty());
        let items: Option<Value> = fork.map(|fork| fork.items.iter().map(asl_engine::Item::input).collect());
        let inputs: Option<Value> =
            fork.filter(|_| is_forked).map(|fork| fork.branches.iter().map(|branch| branch.input.clone()).collect());
        let source = match map.item_reader {
            Some(_) => self.field(Section::State, "ItemReader"),
            None => self.field(Section::State, "ItemsPath").or_default("", "the input holds the items"),
        };
        self.add(source.making(items.as_ref()));

        let selector = if self.written.node.get("Parameters").is_some() { "Parameters" } else { "ItemSelector" };
        let selector = self.field(Section::State, selector).or_default("", "each item as it is");
        if map.item_batcher.is_some() {
            self.add(selector.reached(items.is_some()));
            self.add(self.field(Section::State, "ItemBatcher").making(inputs.as_ref()));
        } else {
            self.add(selector.making(inputs.as_ref()));
        }
    }

    fn is_forked(&self) -> bool {
        self.visit.result.is_some() || self.visit.fork().is_some_and(|fork| !fork.branches.is_empty())
    }

    fn fork(&mut self, name: &str) {
        self.retries();
        let children = children(self.trace, self.id, FIRST_ROWS);
        let plan = Plan::named(name).reached(self.visit.result.is_some());
        self.add(match children.total {
            0 if self.is_forked() => plan.noted("None"),
            0 => plan,
            total => {
                plan.noted(format!("{total} in all. Click one to step into it.")).with(Content::Children(children))
            }
        });
    }
}
