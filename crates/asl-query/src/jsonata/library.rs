//! Calls the library's built-in functions, paying first for what they will read and write.

use std::{cell::RefCell, rc::Rc};

use jsonata_core::{
    ast::{AstNode, PathStep, Stage},
    evaluator::{Evaluator, EvaluatorError},
    functions::string::build_regex,
    value::JValue,
};
use rustc_hash::FxHashMap;

use super::{
    JSONATA_FUNCTIONS, JsonataFunction,
    error::{Outcome, bad_argument, failure},
    host::State,
    meter::WORD,
    tree,
    wording::reword,
};

/// In the meter's steps. The library compiles a regex each time that it uses one.
const CALL_COST: u64 = 8;
const REGEX_COST: u64 = 400;

/// A second evaluator, because the library's functions can be reached only through one, and the first is busy.
pub(super) struct Library {
    evaluator: Evaluator,
    /// Last argument first.
    arguments: Rc<RefCell<Vec<JValue>>>,
    calls: FxHashMap<(&'static str, usize), AstNode>,
}

impl Library {
    pub fn new() -> Library {
        let arguments = Rc::new(RefCell::new(Vec::new()));
        let (mut evaluator, queue) = (Evaluator::new(), Rc::clone(&arguments));
        _ = evaluator
            .register_fn("next", move |_: &[JValue]| Ok(queue.borrow_mut().pop().unwrap_or(JValue::Undefined)));
        Library { evaluator, arguments, calls: FxHashMap::default() }
    }

    pub fn call(&mut self, name: &'static str, context: &JValue, args: &[JValue]) -> Outcome {
        let call = self.calls.entry((name, args.len())).or_insert_with(|| {
            let call = tree::call(name, args.iter().map(|_| tree::call("next", [])));
            // `[]` keeps a sequence of one item whole, for the caller's own `[]` to see.
            AstNode::Path { steps: vec![PathStep::with_stages(call, vec![Stage::KeepArray])] }
        });
        self.arguments.borrow_mut().extend(args.iter().rev().cloned());
        let mut result = self.evaluator.evaluate(call, context).map_err(|error| blame(error, name, args.len()))?;
        if let JValue::Array(items) = &mut result {
            let was_kept =
                |it: &JValue| it.as_jarray().is_some_and(|it| it.keep_singleton && it.as_ptr() == items.as_ptr());
            items.keep_singleton = args.iter().any(was_kept);
        }
        Ok(result)
    }
}

impl State {
    pub fn call(&mut self, function: &JsonataFunction, context: &JValue, args: &[JValue]) -> Outcome {
        let name = function.name;
        self.meter.spend(CALL_COST)?;
        // The context stands in for a missing first argument.
        let is_short = args.len() < function.parameters.split(',').filter(|it| !it.ends_with('?')).count();
        let all = || is_short.then_some(context).into_iter().chain(args);
        for argument in all() {
            match name {
                "count" | "exists" | "type" => {}
                "lookup" | "boolean" | "not" if argument.is_object() => {}
                // These copy handles. Weighing their result pays for that.
                "append" | "reverse" | "shuffle" | "partition" | "zip" => {}
                "merge" => self.meter.spend(argument.as_array().into_iter().flatten().map(entries).sum())?,
                _ => self.pay_to_read(argument)?,
            }
        }
        self.meter.allocate(foreseen_bytes(name, &all().collect::<Vec<_>>()))?;
        let result = match self.call_own(function, context, args) {
            Some(result) => result?,
            None => self.library.call(name, context, args)?,
        };
        let bytes = self.weigh(&result)?;
        if result.is_string() {
            self.meter.allocate(bytes)?;
        }
        Ok(result)
    }

    pub fn pay_to_read(&mut self, value: &JValue) -> Outcome<()> {
        match value {
            JValue::Regex { pattern, .. } => self.meter.spend(REGEX_COST + 8 * pattern.len() as u64),
            _ => self.scan(value),
        }
    }
}

fn entries(value: &JValue) -> u64 {
    value.as_object().map_or(0, |entries| entries.len() as u64)
}

/// How much a function will write, for those whose result can dwarf their arguments.
fn foreseen_bytes(name: &str, args: &[&JValue]) -> u64 {
    use JValue::{Array, Number, String};
    match (name, args) {
        ("pad", [String(_), Number(width), ..]) => width.abs() as u64,
        ("join", [Array(items), String(separator)]) => items.len() as u64 * separator.len() as u64,
        ("split", [String(text), String(separator)]) if separator.is_empty() => text.len() as u64 * WORD,
        ("replace", [subject, pattern, replacement, ..]) => replaced_bytes(subject, pattern, replacement),
        // Roman numerals take an M for each thousand.
        ("formatInteger", [Number(number), String(picture)]) if picture.starts_with(['i', 'I']) => {
            number.abs() as u64 / 1000
        }
        ("fromMillis" | "now" | "toMillis", _) => {
            // A component's width follows a comma, as in `[Y,4]`.
            let widths = args.iter().filter_map(|it| it.as_str()).flat_map(|picture| picture.split('[').skip(1));
            let widths = widths.filter_map(|component| component.split(']').next()?.split_once(','));
            let widths = widths.filter_map(|(_, width)| width.split('-').next()?.trim().parse().ok());
            widths.fold(0, u64::saturating_add)
        }
        _ => 0,
    }
}

pub(super) fn replaced_bytes(subject: &JValue, pattern: &JValue, replacement: &JValue) -> u64 {
    let (Some(subject), Some(replacement)) = (subject.as_str(), replacement.as_str()) else { return 0 };
    let (length, references) = (subject.len() as u64, replacement.matches('$').count() as u64);
    let bytes = |matches: usize| matches as u64 * replacement.len() as u64 + references * length;
    match pattern {
        // Counting is worth its cost only when the worst case is large.
        _ if bytes(subject.len()) < 1 << 16 => length,
        JValue::String(text) => subject.matches(&**text).count() as u64 * replacement.len() as u64,
        JValue::Regex { pattern, flags } => {
            build_regex(pattern, flags).map_or(0, |it| bytes(it.find_iter(subject).count()))
        }
        _ => bytes(subject.len()),
    }
}

/// Names the function in an error about its arguments.
fn blame(error: EvaluatorError, name: &str, given: usize) -> EvaluatorError {
    let arity = JsonataFunction::position(name).map_or(0, |position| JSONATA_FUNCTIONS[position].arity());
    match error.code() {
        Some("T0410") if given > arity && name != "zip" => bad_argument(name, arity + 1),
        Some("T0410") if given == 0 && !error.message().contains("count") => {
            failure(format!("T0411: Context value is not a compatible type with argument 1 of function \"{name}\""))
        }
        Some(code @ ("T0410" | "T0412")) => failure(format!("{code}: {}", reword(code, error.message(), Some(name)))),
        _ => error,
    }
}
