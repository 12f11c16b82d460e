//! The part of JSONata that the shortcut knows: paths, filters, operators, objects and a few functions.

use asl_value::{Location, Number, Text, Value};
use indexmap::IndexSet;
use jsonata_core::ast::{AstNode, BinaryOp, PathStep, Stage};

use super::names::binds;

/// Well within AWS's bound, so that only the guards need count depth exactly.
const MAX_NESTING: usize = 32;

#[derive(Clone)]
pub(super) enum Everyday {
    Literal(Value),
    Variable(Text),
    Field(Text),
    Path(Vec<Step>),
    Binary(BinaryOp, Box<Everyday>, Box<Everyday>),
    /// The condition and both branches.
    Conditional(Box<[Everyday; 3]>),
    Object(Vec<(Text, Everyday)>),
    /// `input{key: value}`
    Group(Box<[Everyday; 3]>),
    Exists(Box<Everyday>),
    Count(Box<Everyday>),
    Sum(Box<Everyday>),
    Merge(Vec<Everyday>),
}

#[derive(Clone)]
pub(super) struct Step {
    pub node: Everyday,
    pub filters: Vec<Filter>,
}

#[derive(Clone)]
pub(super) enum Filter {
    Index(usize),
    Test(Everyday),
}

impl Everyday {
    pub fn of(tree: &AstNode) -> Option<Everyday> {
        everyday(tree, MAX_NESTING)
    }

    /// The variable and the place in it, if there is nothing but keys and constant indexes.
    pub fn plain_path(&self) -> Option<(Text, Location)> {
        let steps = match self {
            Everyday::Variable(variable) => return Some((variable.clone(), Vec::new())),
            Everyday::Path(steps) => steps,
            _ => return None,
        };
        let Everyday::Variable(variable) = &steps.first()?.node else { return None };
        let mut location = Vec::new();
        for Step { node, filters } in steps {
            match node {
                Everyday::Field(key) => location.push(asl_value::Step::Key(key.clone())),
                Everyday::Variable(_) if std::ptr::eq(node, &steps[0].node) => {}
                _ => return None,
            }
            for filter in filters {
                let Filter::Index(index) = filter else { return None };
                location.push(asl_value::Step::Index(*index));
            }
        }
        Some((variable.clone(), location))
    }
}

fn everyday(node: &AstNode, room: usize) -> Option<Everyday> {
    use AstNode::*;
    let room = room.checked_sub(1)?;
    let inner = |node: &AstNode| everyday(node, room);
    let boxed = |node: &AstNode| inner(node).map(Box::new);
    Some(match node {
        String(text) => Everyday::Literal(text.as_str().into()),
        Number(number) => Everyday::Literal(self::Number::from_f64(*number)?.into()),
        Boolean(truth) => Everyday::Literal((*truth).into()),
        Null => Everyday::Literal(Value::Null),
        Variable(name) if !name.is_empty() => Everyday::Variable(name.as_str().into()),
        Name(key) => Everyday::Field(key.as_str().into()),
        Path { steps } => match &steps[..] {
            [only] if only.stages.is_empty() && !binds(only) => inner(&only.node)?,
            [PathStep { node: Variable(_) | Name(_), .. }, ..] => {
                Everyday::Path(steps.iter().map(|it| step(it, room)).collect::<Option<_>>()?)
            }
            _ => return None,
        },
        FunctionApplication(only) => inner(only)?,
        Block(statements) if statements.len() == 1 => inner(&statements[0])?,
        Binary { op: BinaryOp::ColonEqual | BinaryOp::ChainPipe | BinaryOp::In | BinaryOp::Range, .. } => return None,
        Binary { op, lhs, rhs } => Everyday::Binary(*op, boxed(lhs)?, boxed(rhs)?),
        Conditional { condition, then_branch, else_branch: Some(otherwise) } => {
            Everyday::Conditional(Box::new([inner(condition)?, inner(then_branch)?, inner(otherwise)?]))
        }
        Object(pairs) => {
            let key = |key: &AstNode| if let String(key) = key { Some(Text::from(key.as_str())) } else { None };
            let keys: IndexSet<Text> = pairs.iter().filter_map(|pair| key(&pair.0)).collect();
            let members = (keys.len() == pairs.len()).then(|| pairs.iter().map(|pair| inner(&pair.1)))?;
            Everyday::Object(keys.into_iter().zip(members.collect::<Option<Vec<_>>>()?).collect())
        }
        ObjectTransform { input, pattern } if pattern.len() == 1 => {
            Everyday::Group(Box::new([inner(input)?, inner(&pattern[0].0)?, inner(&pattern[0].1)?]))
        }
        Function { name, args, is_builtin: true } => match (name.as_str(), &args[..]) {
            ("exists", [argument]) => Everyday::Exists(boxed(argument)?),
            ("count", [argument]) => Everyday::Count(boxed(argument)?),
            ("sum", [argument]) => Everyday::Sum(boxed(argument)?),
            ("merge", [Array(objects)]) => Everyday::Merge(objects.iter().map(inner).collect::<Option<_>>()?),
            ("merge", [objects]) => Everyday::Merge(vec![inner(objects)?]),
            _ => return None,
        },
        _ => return None,
    })
}

fn step(step: &PathStep, room: usize) -> Option<Step> {
    let filter = |stage: &Stage| match stage {
        Stage::Filter(filter) => match **filter {
            AstNode::Number(index @ 0.0..) => Some(Filter::Index(index as usize)),
            _ => everyday(filter, room).map(Filter::Test),
        },
        _ => None,
    };
    let filters = step.stages.iter().map(filter).collect::<Option<_>>()?;
    Some(Step { node: everyday(&step.node, room).filter(|_| !binds(step))?, filters })
}
