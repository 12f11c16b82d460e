//! One Task's mocks as a small form. The text is the truth; the form reads it and rewrites its own part.

use asl_query::Jsonata;
use asl_syntax::{Fix, Rewriter};
use asl_value::{Object, Text, Value, object};
use serde::{Deserialize, Serialize};

use super::{attempts, attempts_key};
use crate::{Part, problem::parse_json};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MockForm {
    pub behaviour: Behaviour,
    /// JSON text for `Return`.
    pub value: String,
    /// JSONata, without `{% %}`, for `Compute`.
    pub function: String,
    /// How many calls throw before the behaviour applies.
    pub failures: usize,
    pub error: String,
    pub cause: String,
    pub seconds: f64,
    /// 0 for no heartbeats.
    pub heartbeat_every: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Behaviour {
    #[default]
    Unmocked,
    Return,
    Compute,
    Throw,
    Hang,
}

impl MockForm {
    /// `None` if the text is broken, or says more about this state than the form can.
    pub fn read(mocks: &str, state: &str) -> Option<MockForm> {
        let document = parse_json(Part::Mocks, "", mocks).ok()?;
        let Some(table) = document.as_object()?.get(state) else { return Some(MockForm::default()) };
        let (failures, failing, (last_key, answer)) = match table.as_object()?.entries() {
            [last] => (0, None, last),
            [(first, failing), last] => (attempts(first)?.range()?.end().checked_add(1)?, failing.get("Throw"), last),
            _ => return None,
        };
        let thrown = |field| {
            failing.or(answer.get("Throw")).and_then(|throw| throw.get(field)?.as_str()).unwrap_or_default().to_owned()
        };
        let seconds = |field| answer.get(field).and_then(Value::as_f64).unwrap_or(0.0);
        let function = answer.get("Compute").and_then(Value::as_str).and_then(Jsonata::source_in);
        let behaviours = [Behaviour::Return, Behaviour::Compute, Behaviour::Throw, Behaviour::Hang];
        let form = MockForm {
            behaviour: behaviours.into_iter().find(|behaviour| answer.get(&format!("{behaviour:?}")).is_some())?,
            value: answer.get("Return").map(Value::to_pretty_json).unwrap_or_default(),
            function: function.unwrap_or_default().trim().into(),
            failures,
            error: thrown("Error"),
            cause: thrown("Cause"),
            seconds: seconds("Seconds"),
            heartbeat_every: seconds("HeartbeatEvery"),
        };
        // A last answer for just the next attempt is as good as one for all the rest.
        let is_last = *last_key == *"*" || last_key.as_str() == attempts_key(failures..=failures);
        let same = |written: Value| {
            written.children().map(|(_, answer)| answer).eq(table.children().map(|(_, answer)| answer))
        };
        let starts_at_zero = failures == 0 || table.get(&attempts_key(0..=failures - 1)).is_some();
        (is_last && starts_at_zero && form.table().is_ok_and(same)).then_some(form)
    }

    /// The mocks' text with this state's part rewritten, and the rest as it was typed.
    pub fn write(&self, mocks: &str, state: &str) -> Result<String, String> {
        let text = if mocks.trim().is_empty() { "{}" } else { mocks };
        let document = parse_json(Part::Mocks, "", text).map_err(|problem| problem.message)?;
        let object = document.as_object().ok_or("The mocks' text is not an object")?;
        if object.is_empty() && self.behaviour != Behaviour::Unmocked {
            return Ok(object! { state => self.table()? }.to_pretty_json());
        }
        let read = asl_syntax::read(text);
        let rewriter = Rewriter { text, notation: read.notation };
        let edit = match self.behaviour {
            _ if read.is_broken => return Err("The mocks are too long to edit in the form".into()),
            Behaviour::Unmocked => read.root.member(state).map(|member| rewriter.remove(&read.root, member)),
            _ => Some(rewriter.set(&read.root, state, &self.table()?)),
        };
        Ok(Fix::new("", edit).apply(text))
    }

    fn table(&self) -> Result<Value, String> {
        let text = |name: &str, text: &str| (!text.is_empty()).then(|| (Text::from(name), Value::from(text)));
        let throw = (
            "Throw",
            Object::from_distinct(text("Error", &self.error).into_iter().chain(text("Cause", &self.cause))).into(),
        );
        let reply = match self.behaviour {
            Behaviour::Return if self.value.trim().is_empty() => ("Return", Value::empty_object()),
            Behaviour::Return => {
                ("Return", self.value.parse().map_err(|error| format!("The value is not JSON: {error}"))?)
            }
            Behaviour::Compute => ("Compute", format!("{{% {} %}}", self.function.trim()).into()),
            Behaviour::Throw => throw.clone(),
            Behaviour::Hang | Behaviour::Unmocked => ("Hang", true.into()),
        };
        let timing = [("Seconds", self.seconds), ("HeartbeatEvery", self.heartbeat_every)];
        let timing = timing
            .into_iter()
            .filter(|(_, seconds)| *seconds > 0.0)
            .map(|(name, seconds)| (name, asl_value::Number::from_f64(seconds).into()));
        let answer = |reply| {
            Value::from(Object::from_distinct(
                [reply].into_iter().chain(timing.clone()).map(|(name, value)| (name.into(), value)),
            ))
        };
        let failing = self.failures.checked_sub(1).filter(|_| self.behaviour != Behaviour::Throw);
        let failing = failing.map(|last| (attempts_key(0..=last).into(), answer(throw)));
        Ok(Object::from_distinct(failing.into_iter().chain([("*".into(), answer(reply))])).into())
    }
}
