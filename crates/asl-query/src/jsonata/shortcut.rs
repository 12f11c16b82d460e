//! Evaluates everyday expressions directly on shared values, because converting data for the library takes longer
//! than most queries do.
//!
//! It knows only JSONata's regular cases. At a nested array, a coercion, an error or a long run it gives up with
//! `None`, and the library starts afresh, so the library alone decides what those mean.

use asl_value::{MAX_DEPTH, Number, Object, Text, Value};
use indexmap::IndexMap;
use jsonata_core::ast::BinaryOp;
use rustc_hash::FxBuildHasher;

use super::{
    JsonataFunction, bound,
    everyday::{Everyday, Filter, Step},
    meter::MAX_BYTES,
};
use crate::text_order;

const MAX_STEPS: usize = 500_000;

pub(super) fn evaluate(expression: &Everyday, bindings: &[(Text, Value)]) -> Option<Option<Value>> {
    let mut shortcut = Shortcut { bindings, steps_left: MAX_STEPS };
    let got = shortcut.evaluate(expression, &Got::Nothing);
    // Its steps are several times quicker than the library's.
    crate::work::add((MAX_STEPS - shortcut.steps_left) as u64 / 4);
    match got? {
        Got::Nothing => Some(None),
        got => got.into_value().map(Some),
    }
}

#[derive(Clone)]
enum Got<'a> {
    Nothing,
    Bool(bool),
    Number(f64),
    Found(&'a Value),
    Built(Value),
    /// A sequence of two or more, none of them an array.
    Many(Vec<Got<'a>>),
}

impl<'a> Got<'a> {
    fn sequence(mut items: Vec<Got<'a>>) -> Got<'a> {
        if items.len() > 1 { Got::Many(items) } else { items.pop().unwrap_or(Got::Nothing) }
    }

    fn built(value: Value) -> Option<Got<'a>> {
        (value.size() as u64 <= MAX_BYTES / 8 && value.depth() <= MAX_DEPTH).then_some(Got::Built(value))
    }

    fn value(&self) -> Option<&Value> {
        match self {
            Got::Found(value) => Some(value),
            Got::Built(value) => Some(value),
            _ => None,
        }
    }

    fn number(&self) -> Option<f64> {
        if let Got::Number(number) = self { Some(*number) } else { self.value()?.as_f64().filter(|it| it.is_finite()) }
    }

    fn truth(&self) -> Option<bool> {
        match self {
            Got::Nothing => Some(false),
            Got::Bool(truth) => Some(*truth),
            _ => self.value()?.as_bool(),
        }
    }

    fn is_list(&self) -> bool {
        matches!(self, Got::Many(_)) || matches!(self.value(), Some(Value::Array(_)))
    }

    fn into_value(self) -> Option<Value> {
        match self {
            Got::Nothing => None,
            Got::Bool(truth) => Some(truth.into()),
            Got::Number(number) => Number::from_f64(number).map(Value::from),
            Got::Found(value) => Some(value.clone()),
            Got::Built(value) => Some(value),
            Got::Many(items) => {
                Got::built(items.into_iter().map(Got::into_value).collect::<Option<_>>()?)?.into_value()
            }
        }
    }
}

struct Shortcut<'a> {
    bindings: &'a [(Text, Value)],
    steps_left: usize,
}

impl<'a> Shortcut<'a> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    fn evaluate(&mut self, expression: &'a Everyday, context: &Got<'a>) -> Option<Got<'a>> {
        self.spend(1)?;
        Some(match expression {
            Everyday::Literal(value) => Got::Found(value),
            Everyday::Variable(name) => match bound(self.bindings, name) {
                Some(value) => Got::Found(value),
                // Where no variable has its name, `$sum` is a function.
                None => JsonataFunction::position(name).is_none().then_some(Got::Nothing)?,
            },
            Everyday::Field(key) => match context {
                Got::Found(Value::Object(object)) => {
                    self.spend(object.len() / 16)?;
                    object.get(key).map_or(Got::Nothing, Got::Found)
                }
                Got::Many(items) => self.step(expression, &[], items, true)?,
                Got::Found(Value::Array(_)) | Got::Built(_) => return None,
                _ => Got::Nothing,
            },
            Everyday::Path(steps) => self.path(steps, context)?,
            Everyday::Binary(op, left, right) => {
                let left = self.evaluate(left, context)?;
                match op {
                    BinaryOp::And | BinaryOp::Or if left.truth()? == (*op == BinaryOp::Or) => Got::Bool(left.truth()?),
                    _ => {
                        let right = self.evaluate(right, context)?;
                        self.operate(*op, &left, &right)?
                    }
                }
            }
            Everyday::Conditional(parts) => {
                let branch = if self.evaluate(&parts[0], context)?.truth()? { 1 } else { 2 };
                self.evaluate(&parts[branch], context)?
            }
            Everyday::Object(pairs) if !context.is_list() => {
                let mut entries = Vec::with_capacity(pairs.len());
                for (key, member) in pairs {
                    self.enter(&mut entries, key, member, context)?;
                }
                Got::built(Object::from_distinct(entries).into())?
            }
            Everyday::Object(_) => return None,
            Everyday::Group(parts) => self.group(parts, context)?,
            Everyday::Exists(argument) => Got::Bool(!matches!(self.evaluate(argument, context)?, Got::Nothing)),
            Everyday::Count(argument) => Got::Number(self.items_of(argument, context)?.len() as f64),
            Everyday::Sum(argument) => {
                let items = self.items_of(argument, context).filter(|items| !items.is_empty())?;
                finite(items.iter().try_fold(0.0, |sum, item| Some(sum + item.number()?))?)?
            }
            Everyday::Merge(arguments) => {
                let mut entries = Vec::new();
                for argument in arguments {
                    for item in self.items_of(argument, context).filter(|items| !items.is_empty())? {
                        let object = item.value()?.as_object()?;
                        self.spend(object.len())?;
                        entries.extend_from_slice(object.entries());
                    }
                }
                Got::built(Object::from_iter(entries).into())?
            }
        })
    }

    fn items_of(&mut self, expression: &'a Everyday, context: &Got<'a>) -> Option<Vec<Got<'a>>> {
        let got = self.evaluate(expression, context)?;
        self.items(got)
    }

    fn items(&mut self, got: Got<'a>) -> Option<Vec<Got<'a>>> {
        match got {
            Got::Nothing => Some(Vec::new()),
            Got::Many(items) => Some(items),
            Got::Found(Value::Array(items)) => {
                self.spend(items.len())?;
                items.iter().all(|item| item.as_array().is_none()).then(|| items.iter().map(Got::Found).collect())
            }
            item => Some(vec![item]),
        }
    }

    fn path(&mut self, steps: &'a [Step], context: &Got<'a>) -> Option<Got<'a>> {
        let starts_afresh = matches!(steps.first()?.node, Everyday::Variable(_));
        let mut got = if starts_afresh { Got::Bool(true) } else { context.clone() };
        for (at, Step { node, filters }) in steps.iter().enumerate() {
            got = match got {
                Got::Nothing => break,
                _ if got.is_list() => {
                    let items = self.items(got)?;
                    self.step(node, filters, &items, at + 1 == steps.len())?
                }
                _ => self.filtered(node, filters, &got)?,
            };
        }
        Some(got)
    }

    fn step(&mut self, node: &'a Everyday, filters: &'a [Filter], items: &[Got<'a>], is_last: bool) -> Option<Got<'a>> {
        let mut results = Vec::with_capacity(items.len());
        for item in items {
            results.extend(Some(self.filtered(node, filters, item)?).filter(|got| !matches!(got, Got::Nothing)));
        }
        // A path that ends at just one array keeps it whole.
        if (is_last && results.len() == 1) || !results.iter().any(Got::is_list) {
            return Some(Got::sequence(results));
        }
        let mut flat = Vec::new();
        for result in results {
            flat.extend(self.items(result)?);
        }
        Some(Got::sequence(flat))
    }

    fn filtered(&mut self, node: &'a Everyday, filters: &'a [Filter], item: &Got<'a>) -> Option<Got<'a>> {
        let mut got = self.evaluate(node, item)?;
        for filter in filters {
            got = match (filter, got) {
                (Filter::Index(index), Got::Found(Value::Array(items))) => {
                    items.get(*index).map_or(Got::Nothing, Got::Found)
                }
                (Filter::Index(index), got) => self.items(got)?.into_iter().nth(*index).unwrap_or(Got::Nothing),
                (Filter::Test(_), Got::Nothing) => return None,
                (Filter::Test(test), got) => {
                    let mut kept = Vec::new();
                    for item in self.items(got)? {
                        if self.evaluate(test, &item)?.truth()? {
                            kept.push(item);
                        }
                    }
                    Got::sequence(kept)
                }
            };
        }
        Some(got)
    }

    fn group(&mut self, [input, key, member]: &'a [Everyday; 3], context: &Got<'a>) -> Option<Got<'a>> {
        let mut groups: IndexMap<&Text, Vec<Got>, FxBuildHasher> = IndexMap::default();
        for item in self.items_of(input, context).filter(|items| !items.is_empty())? {
            let Got::Found(Value::String(key)) = self.evaluate(key, &item)? else { return None };
            self.spend(key.len() / 16)?;
            groups.entry(key).or_default().push(item);
        }
        let mut entries = Vec::with_capacity(groups.len());
        for (key, items) in groups {
            self.enter(&mut entries, key, member, &Got::sequence(items))?;
        }
        Got::built(Object::from_distinct(entries).into())
    }

    /// An undefined member is left out.
    fn enter(
        &mut self,
        entries: &mut Vec<(Text, Value)>,
        key: &Text,
        member: &'a Everyday,
        context: &Got<'a>,
    ) -> Option<()> {
        match self.evaluate(member, context)? {
            Got::Nothing => {}
            got => entries.push((key.clone(), got.into_value()?)),
        }
        Some(())
    }

    fn operate(&mut self, op: BinaryOp, left: &Got<'a>, right: &Got<'a>) -> Option<Got<'a>> {
        use BinaryOp::*;
        let order = match (op, left.number(), right.number()) {
            (And | Or, ..) => return right.truth().map(Got::Bool),
            (Add, left, right) => return finite(left? + right?),
            (Subtract, left, right) => return finite(left? - right?),
            (Multiply, left, right) => return finite(left? * right?),
            (Divide, left, right) => return finite(left? / right?),
            (Modulo, left, right) => return finite(left? % right?),
            (_, Some(left), Some(right)) => left.partial_cmp(&right)?,
            _ => match (left.value()?, right.value()?) {
                (Value::Bool(left), Value::Bool(right)) if matches!(op, Equal | NotEqual) => left.cmp(right),
                (Value::String(left), Value::String(right)) => {
                    self.spend((left.len() + right.len()) / 16)?;
                    if op == Concatenate {
                        return Got::built([left.as_str(), right].concat().into());
                    }
                    text_order(left, right)
                }
                _ => return None,
            },
        };
        Some(Got::Bool(match op {
            Equal => order.is_eq(),
            NotEqual => order.is_ne(),
            LessThan => order.is_lt(),
            LessThanOrEqual => order.is_le(),
            GreaterThan => order.is_gt(),
            GreaterThanOrEqual => order.is_ge(),
            _ => return None,
        }))
    }
}

fn finite<'a>(number: f64) -> Option<Got<'a>> {
    number.is_finite().then_some(Got::Number(number))
}
