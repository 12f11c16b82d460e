//! Calls the library's built-in functions, paying first for what they will read and write.

use std::{cell::RefCell, rc::Rc};

use jsonata_core::{
    ast::AstNode,
    evaluator::{Evaluator, EvaluatorError},
    functions::string::build_regex,
    value::JValue,
};
use rustc_hash::FxHashMap;

use super::{
    JSONATA_FUNCTIONS, JsonataFunction,
    error::{Outcome, bad_argument, failure, out_of_memory, timeout},
    host::State,
    meter::WORD,
    tree,
    wording::reword,
};
use crate::work::{self, copies};

/// In the meter's steps. The library compiles a regex each time that it uses one.
const CALL_COST: u64 = 8;
const REGEX_COST: u64 = 100;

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
        let call = self
            .calls
            .entry((name, args.len()))
            .or_insert_with(|| tree::kept(tree::call(name, args.iter().map(|_| tree::call("next", [])))));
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
        let all: Vec<_> = all().collect();
        check(name, &all)?;
        if let [JValue::String(subject), JValue::Regex { pattern, .. }, ..] = all[..] {
            // At worst, each character is tried against each part of the pattern.
            self.meter.spend(subject.len() as u64 * (1 + copies(pattern) / 16))?;
        }
        self.meter.allocate(foreseen_bytes(name, &all))?;
        match (name, args) {
            // The library compares each item or key with each one that it has kept.
            ("distinct" | "keys", [JValue::Array(items)]) => self.meter.spend((items.len() as u64).pow(2) / 32)?,
            ("string", _) if all.first().is_some_and(|value| !value.is_string()) => {
                self.meter.print(all[0], &self.bridge, args.get(1) == Some(&JValue::Bool(true)))?;
            }
            _ => {}
        }
        let result = match self.call_own(function, context, args).or_else(|| self.call_mended(name, &all)) {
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
            JValue::Regex { pattern, .. } => {
                self.meter.spend(REGEX_COST + pattern.len() as u64 + 8 * copies(pattern))?;
                self.meter.spend(work::of_matching(pattern, self.meter.subject_bytes))
            }
            _ => {
                self.meter.subject_bytes = value.as_str().map_or(0, str::len);
                self.scan(value)
            }
        }
    }
}

/// Refuses the few arguments on which the library would hang or panic.
fn check(name: &str, args: &[&JValue]) -> Outcome<()> {
    use JValue::{Number, String};
    let has_long_number =
        |text: &str, digits| text.split(|it: char| !it.is_ascii_digit()).any(|run| run.len() > digits);
    let is_wide_year = |component: &str| {
        let width = component.rsplit_once('-').and_then(|(_, width)| width.trim().parse::<u64>().ok());
        component.trim_start().starts_with(['Y', 'X']) && (width > Some(18) || component.len() > 24)
    };
    match (name, args) {
        ("formatNumber", [Number(number), String(picture), ..]) if number.is_infinite() && picture.contains('e') => {
            Err(timeout())
        }
        ("toMillis", [String(text), String(picture)])
            if components(picture).any(|it| it.trim_start().starts_with('d')) && has_long_number(text, 10) =>
        {
            Err(failure("D3136:"))
        }
        ("fromMillis" | "now", _)
            if args.iter().filter_map(|it| it.as_str()).flat_map(components).any(is_wide_year) =>
        {
            Err(out_of_memory())
        }
        _ => Ok(()),
    }
}

/// What stands between brackets in the picture of a date.
pub(super) fn components(picture: &str) -> impl Iterator<Item = &str> {
    picture.split("[[").flat_map(|part| part.split('[').skip(1)).filter_map(|component| component.split(']').next())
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
            let components = args.iter().filter_map(|it| it.as_str()).flat_map(components);
            let widths = components.filter_map(|component| component.split_once(','));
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
