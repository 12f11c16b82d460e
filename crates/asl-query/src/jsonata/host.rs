//! Runs a guarded expression, and answers the calls that were planted in it.

use std::{cell::RefCell, rc::Rc};

use asl_value::{Text, Value};
use jsonata_core::{
    ast::AstNode,
    evaluator::{Context, Evaluator, EvaluatorOptions},
    value::JValue,
};

use super::{
    JSONATA_FUNCTIONS, Jsonata, JsonataError, bound,
    bridge::Bridge,
    error::{Outcome, stack_overflow},
    library::{Library, replaced_bytes},
    meter::{MAX_BYTES, Meter, WORD},
    tree,
};
use crate::Ambient;

/// The library's own count of depth includes the planted calls. More than this overflows a browser's stack.
const LIBRARY_DEPTH: usize = 200;
/// In the meter's steps.
const ITEM_COST: u64 = 4;
const CALL_COST: u64 = 24;
const PARTIAL_COST: u64 = 20_000;

macro_rules! hooks {
    ($($(#[$doc:meta])* $hook:ident,)+) => {
        /// A call that can be planted. Unless it says otherwise, it returns its last argument.
        #[derive(Clone, Copy, PartialEq)]
        pub(super) enum Hook { $($(#[$doc])* $hook),+ }

        impl Hook {
            const ALL: &[Hook] = &[$(Hook::$hook),+];

            /// No expression can spell a name that has a backtick.
            pub fn name(self) -> &'static str {
                match self { $(Hook::$hook => concat!("`", stringify!($hook))),+ }
            }
        }
    };
}

hooks! {
    /// `(position)`: the value of one of the workflow's variables.
    Variable,
    /// `(position, context, arguments...)`: the result of a built-in function.
    Builtin,
    /// `(left, right)`: the result of `&`.
    Concatenate,
    /// `(first, last)`: the result of `..`.
    Range,
    /// `(left, right, operator)`: the result of `<` or its like.
    Compare,
    /// `(value)`: the result of `-`.
    Negate,
    /// `()`: nesting has gone too deep.
    Overflow,
    /// `(levels, name)`: a call begins this far below the last.
    Enter,
    /// `(ignored, result)`: that call ends.
    Leave,
    /// `(nodes, depth)`: a function's body begins.
    Invoke,
    /// `(nodes, result?)`: a loop's body has run for one item.
    Item,
    /// As `Item`, in a join, where each item of the result becomes a tuple.
    Tuple,
    /// `(value)`: it was just built or returned.
    Weigh,
    /// `(value)`: its items are about to be copied.
    Spread,
    /// `(value)`: a `$reduce` has nothing else to start from. Returns undefined for an empty array.
    Reduce,
    /// `(value)`: its items are about to be searched.
    Search,
    /// `(value)`: all of it is about to be read.
    Scan,
    /// `(start, steps...)`: a path is about to take this route.
    Walk,
    /// `(ignored, value)`
    Second,
    /// `(targets, document)`: a transform is about to look for these. Returns the targets.
    Locate,
    /// `(value)`: a partial application holds it.
    Hold,
    /// `(name, value)`: the first argument of a call that `Enter` is not told of.
    Callee,
    /// `(value)`: a function returns it, and only the caller may unwrap a sequence of one item.
    Release,
    /// `(value)`: an argument of `$match`.
    Match,
    /// The three arguments of a `$replace`, each in turn.
    Subject,
    Pattern,
    Replacement,
}

impl Hook {
    pub fn call(self, args: impl IntoIterator<Item = AstNode>) -> AstNode {
        tree::call(self.name(), args)
    }

    pub fn is_name(name: &str) -> bool {
        name.starts_with('`')
    }
}

pub(super) struct Host {
    evaluator: Evaluator,
    state: Rc<RefCell<State>>,
}

/// All that planted calls can reach.
pub(super) struct State {
    pub meter: Meter,
    pub bridge: Bridge,
    pub ambient: Ambient,
    pub library: Library,
    variables: Vec<JValue>,
    /// The calls in progress, as `Enter` was told of them.
    calls: Vec<(usize, JValue)>,
    /// The subjects and patterns of the calls to `$replace` whose arguments are being evaluated.
    replacing: Vec<JValue>,
}

impl Host {
    pub fn new() -> Host {
        let options = EvaluatorOptions {
            max_stack_depth: Some(LIBRARY_DEPTH),
            max_sequence_length: Some((MAX_BYTES / WORD) as usize),
            ..EvaluatorOptions::default()
        };
        let mut context = Context::new();
        context.bind("eval".into(), JValue::Undefined);
        let mut evaluator = Evaluator::with_options(context, options);
        let state = Rc::new(RefCell::new(State {
            meter: Meter::default(),
            bridge: Bridge::default(),
            ambient: Ambient::new(0, 0),
            library: Library::new(),
            variables: Vec::new(),
            calls: Vec::new(),
            replacing: Vec::new(),
        }));
        for &hook in Hook::ALL {
            let state = Rc::clone(&state);
            // Only the name of a built-in function is ever refused.
            _ = evaluator.register_fn(hook.name(), move |args: &[JValue]| state.borrow_mut().answer(hook, args));
        }
        Host { evaluator, state }
    }

    pub fn evaluate(
        &mut self,
        expression: &Jsonata,
        bindings: &[(Text, Value)],
        ambient: &mut Ambient,
    ) -> Result<Option<Value>, JsonataError> {
        {
            let State { bridge, variables, ambient: lent, .. } = &mut *self.state.borrow_mut();
            variables.extend(expression.names.variables.iter().map(|(name, reach)| {
                bound(bindings, name).map_or(JValue::Undefined, |value| bridge.import_part(value, reach))
            }));
            lent.clone_from(ambient);
        }
        let result = self.evaluator.evaluate(&expression.guarded, &JValue::Undefined);
        let state = &mut *self.state.borrow_mut();
        let result = result.and_then(|value| {
            state.weigh(&value)?;
            (!value.is_undefined()).then(|| state.bridge.export(&value)).transpose()
        });
        let function = state.calls.last().and_then(|(_, name)| name.as_str());
        let result = result.map_err(|error| JsonataError::reworded(&error, function));
        ambient.clone_from(&state.ambient);
        state.calls.clear();
        state.meter = Meter::default();
        state.variables.clear();
        state.replacing.clear();
        state.bridge.tidy();
        result
    }
}

impl State {
    pub fn weigh(&mut self, value: &JValue) -> Outcome<u64> {
        self.meter.weigh(value, &self.bridge)
    }

    pub fn scan(&mut self, value: &JValue) -> Outcome<()> {
        let bytes = self.weigh(value)?;
        self.meter.spend(bytes / if value.is_string() { 16 } else { WORD })
    }

    fn answer(&mut self, hook: Hook, args: &[JValue]) -> Outcome {
        let argument = |at: usize| args.get(at).unwrap_or(&JValue::Undefined);
        let count = |at: usize| argument(at).as_f64().unwrap_or_default() as usize;
        let last = argument(args.len().saturating_sub(1));
        let length = |value: &JValue| value.as_array().map_or(0, Vec::len) as u64;
        match hook {
            Hook::Variable => return Ok(self.variables[count(0)].clone()),
            Hook::Builtin => return self.call(&JSONATA_FUNCTIONS[count(0)], argument(1), &args[2..]),
            Hook::Concatenate => return self.concatenate(argument(0), last),
            Hook::Range => return self.range(argument(0), last),
            Hook::Compare => return self.compare(last.as_str().unwrap_or_default(), argument(0), argument(1)),
            Hook::Negate => return self.negate(last),
            Hook::Overflow => return Err(stack_overflow()),
            Hook::Enter => {
                self.meter.enter(count(0))?;
                self.calls.push((count(0), last.clone()));
            }
            Hook::Leave => {
                self.meter.leave(self.calls.pop().map_or(0, |(levels, _)| levels));
                self.weigh(last)?;
            }
            Hook::Invoke => {
                self.meter.spend(CALL_COST + count(0) as u64)?;
                self.meter.enter(count(1))?;
                self.meter.leave(count(1));
            }
            Hook::Item | Hook::Tuple => {
                let result = argument(1);
                let per_item = if hook == Hook::Tuple { CALL_COST } else { ITEM_COST };
                self.meter.spend(count(0) as u64 + per_item * (1 + length(result)))?;
                self.scan(result)?;
                return Ok(result.clone());
            }
            Hook::Weigh if !last.is_string() => _ = self.weigh(last)?,
            Hook::Weigh | Hook::Scan => self.scan(last)?,
            Hook::Spread => self.meter.spend(length(last))?,
            Hook::Reduce if last.as_array().is_some_and(Vec::is_empty) => return Ok(JValue::Undefined),
            Hook::Reduce => {}
            Hook::Search => self.meter.spend(length(last) / 4)?,
            Hook::Walk => self.walk(argument(0), &args[1..])?,
            Hook::Second => {}
            Hook::Release => {
                let mut value = last.clone();
                if let JValue::Array(items) = &mut value {
                    items.keep_singleton = false;
                }
                return Ok(value);
            }
            Hook::Callee => {
                if let Some((_, name)) = self.calls.last_mut() {
                    *name = argument(0).clone();
                }
            }
            // The library hides what a partial application holds, so a chain of them is kept short by its price.
            Hook::Hold if last.is_function() || last.is_array() || last.is_object() => {
                self.meter.spend(PARTIAL_COST)?
            }
            Hook::Hold => {}
            Hook::Match => {
                self.pay_to_read(last)?;
                self.meter.spend(last.as_str().map_or(0, str::len) as u64 * CALL_COST / 2)?;
            }
            Hook::Locate => {
                let bytes = self.weigh(last)?;
                // The library compares each node of the document with each target.
                self.meter.spend(bytes / WORD + bytes * length(argument(0)) / 128)?;
                return Ok(argument(0).clone());
            }
            Hook::Subject | Hook::Pattern => {
                self.pay_to_read(last)?;
                self.replacing.push(last.clone());
            }
            Hook::Replacement => {
                if let (Some(pattern), Some(subject)) = (self.replacing.pop(), self.replacing.pop()) {
                    self.meter.allocate(replaced_bytes(&subject, &pattern, last))?;
                }
            }
        }
        Ok(last.clone())
    }

    /// Pays for the items that a path passes on its way, whether or not they end up in its result.
    fn walk(&mut self, value: &JValue, route: &[JValue]) -> Outcome<()> {
        match (value, route) {
            (_, [JValue::Null, ..]) => self.weigh(value).and_then(|bytes| self.meter.spend(bytes / 2)),
            (JValue::Array(items), [JValue::Number(index), rest @ ..]) => {
                items.get(*index as usize).map_or(Ok(()), |item| self.walk(item, rest))
            }
            (_, [JValue::Number(_), rest @ ..]) => self.walk(value, rest),
            (JValue::Array(items), [_, ..]) => {
                self.meter.spend(items.len() as u64)?;
                items.iter().try_for_each(|item| self.walk(item, route))
            }
            (JValue::Object(entries), [JValue::String(key), rest @ ..]) => {
                entries.get(&**key).map_or(Ok(()), |member| self.walk(member, rest))
            }
            _ => Ok(()),
        }
    }
}
