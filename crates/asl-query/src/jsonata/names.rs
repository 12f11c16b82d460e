//! What each name in an expression means: a local, a function, one of the workflow's variables, or a mistake.

use asl_value::Text;
use indexmap::{IndexMap, IndexSet};
use jsonata_core::ast::{AstNode, BinaryOp, PathStep, Stage};

use super::{
    JSONATA_FUNCTIONS, JsonataFunction, Refusal, RefusalKind,
    host::Hook,
    tree::{self, children, filters, wrap},
};

/// A variable from outside the expression, and the keys read directly under it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Read {
    /// Without its `$`.
    pub variable: Text,
    pub keys: Vec<Text>,
}

#[derive(Clone, Default)]
pub(super) struct Names {
    pub reads: Vec<Read>,
    pub variables: IndexMap<Text, Reach>,
}

/// How much of a value an expression can see.
#[derive(Clone)]
pub(super) enum Reach {
    Whole,
    Keys(IndexMap<Text, Reach>),
}

impl Reach {
    fn extend(reaches: &mut IndexMap<Text, Reach>, name: &Text, keys: &[Text]) {
        let reach = reaches.entry(name.clone()).or_insert_with(|| Reach::Keys(IndexMap::new()));
        match (reach, keys) {
            (Reach::Keys(inner), [key, rest @ ..]) if rest.len() < 16 => Reach::extend(inner, key, rest),
            (reach, _) => *reach = Reach::Whole,
        }
    }
}

/// Also turns each use of a built-in function into a [`Hook::Builtin`] call, so that none escapes the meter.
pub(super) fn resolve(tree: &mut AstNode) -> Result<Names, Refusal> {
    let mut resolver = Resolver::default();
    resolver.visit(tree, false)?;
    let mut variables = IndexMap::new();
    for Read { variable, keys } in &resolver.reads {
        Reach::extend(&mut variables, variable, if resolver.looks_back { &[] } else { keys });
    }
    Ok(Names { reads: resolver.reads.into_iter().collect(), variables })
}

pub(super) fn binds(step: &PathStep) -> bool {
    step.is_tuple || step.focus.is_some() || step.index_var.is_some()
}

#[derive(Default)]
struct Resolver {
    locals: Vec<String>,
    /// What the enclosing blocks assign anywhere. A function's body sees these too, because it runs later.
    promised: Vec<String>,
    reads: IndexSet<Read>,
    /// `%` and `@` reach back to objects that a path has passed through.
    looks_back: bool,
}

impl Resolver {
    fn visit(&mut self, node: &mut AstNode, has_context: bool) -> Result<(), Refusal> {
        let outer = self.locals.len();
        let assigns = assigned(node).is_some();
        self.visit_keeping_locals(node, has_context)?;
        if !assigns {
            self.locals.truncate(outer);
        }
        Ok(())
    }

    fn visit_keeping_locals(&mut self, node: &mut AstNode, has_context: bool) -> Result<(), Refusal> {
        use AstNode::*;
        self.unchain(node);
        match node {
            ParentVariable(_) => return Err(unsupported("Reference to '$$' is not supported.".into(), None)),
            Name(name) if !has_context => return Err(at_top_level(name, Some(name.as_str().into()))),
            Variable(name) if name.is_empty() && !has_context => return Err(at_top_level("$", None)),
            Variable(name) => self.read(name, Vec::new()),
            Parent(_) => self.looks_back = true,
            Path { steps } => self.path(steps, has_context)?,
            Binary { op: BinaryOp::ColonEqual, lhs, rhs } => {
                let Variable(name) = &**lhs else {
                    return Err(Refusal::invalid("The left side of := must be a variable name (start with $)"));
                };
                self.promised.push(name.clone());
                self.visit(rhs, has_context)?;
                self.locals.extend(self.promised.pop());
            }
            Block(statements) => {
                let outer = self.promised.len();
                self.promised.extend(statements.iter().filter_map(assigned).cloned());
                statements.iter_mut().try_for_each(|statement| self.visit(statement, has_context))?;
                self.promised.truncate(outer);
            }
            Lambda { params, body, .. } => {
                self.locals.extend(self.promised.iter().chain(&*params).cloned());
                self.visit(body, has_context)?;
            }
            Function { .. } => self.call(node, has_context)?,
            _ => {
                // What a path binds with `@` and `#` lasts into the grouping or the sort that follows it.
                let follows_path = matches!(node, ObjectTransform { .. } | Sort { .. });
                for (child, per_item) in children(node) {
                    if follows_path && !per_item {
                        self.visit_keeping_locals(child, has_context)?;
                    } else {
                        self.visit(child, has_context || per_item)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn path(&mut self, steps: &mut [PathStep], has_context: bool) -> Result<(), Refusal> {
        let key = |pair: &[PathStep]| match &pair[1].node {
            AstNode::Name(key) if pair[0].stages.is_empty() && pair[0].focus.is_none() => Some(key.as_str().into()),
            _ => None,
        };
        let mut keys: Vec<Text> = steps.windows(2).map_while(key).collect();
        for (at, step) in steps.iter_mut().enumerate() {
            match &mut step.node {
                AstNode::Variable(name) if at == 0 && !name.is_empty() => self.read(name, std::mem::take(&mut keys)),
                node @ AstNode::Sort { .. } => self.visit_keeping_locals(node, has_context || at > 0)?,
                node => self.visit(node, has_context || at > 0)?,
            }
            self.looks_back |= step.focus.is_some();
            self.locals.extend(step.focus.iter().chain(&step.index_var).cloned());
            let indexes =
                step.stages.iter().filter_map(|it| if let Stage::Index(name) = it { Some(name) } else { None });
            self.locals.extend(indexes.cloned());
            filters(&mut step.stages).try_for_each(|filter| self.visit(filter, true))?;
        }
        Ok(())
    }

    fn call(&mut self, node: &mut AstNode, has_context: bool) -> Result<(), Refusal> {
        let AstNode::Function { name, args, is_builtin: has_dollar } = node else { return Ok(()) };
        if !*has_dollar && !has_context {
            return Err(at_top_level(name, None));
        }
        let builtin = self.builtin(name).filter(|_| *has_dollar);
        let callback = builtin.and_then(|position| JSONATA_FUNCTIONS[position].callback());
        let is_partial = args.contains(&AstNode::Placeholder);
        if builtin.is_none() && *has_dollar && name != "eval" && !Hook::is_name(name) {
            self.read(name, Vec::new());
        }
        for (at, argument) in args.iter_mut().enumerate() {
            match argument {
                AstNode::Variable(name) if Some(at) == callback && self.builtin(name).is_some() => {
                    *argument = self.builtin(name).map_or(AstNode::Undefined, as_callback);
                }
                _ => self.visit(argument, has_context)?,
            }
        }
        match builtin {
            Some(position) if is_partial => {
                let procedure = Box::new(as_lambda(position, args.len()));
                *node = AstNode::Call { procedure, args: std::mem::take(args) };
            }
            Some(position) => *node = builtin_call(position, tree::context(), std::mem::take(args)),
            None => {}
        }
        Ok(())
    }

    /// Writes `a ~> $f(b)` as `$f(a, b)` where `$f` is built in.
    fn unchain(&self, node: &mut AstNode) {
        let AstNode::Binary { op: BinaryOp::ChainPipe, lhs, rhs } = node else { return };
        let callee = match &mut **rhs {
            AstNode::Path { steps } if steps.len() == 1 => &mut steps[0].node,
            callee => callee,
        };
        match callee {
            AstNode::Function { name, args, is_builtin: true }
                if self.builtin(name).is_some() && !args.contains(&AstNode::Placeholder) =>
            {
                args.insert(0, std::mem::replace(lhs, AstNode::Undefined));
                *node = std::mem::replace(rhs, AstNode::Undefined);
            }
            AstNode::Variable(name) => {
                if let Some(position) = self.builtin(name) {
                    wrap(callee, |_| as_callback(position));
                }
            }
            _ => {}
        }
    }

    fn builtin(&self, name: &str) -> Option<usize> {
        JsonataFunction::position(name).filter(|_| !self.is_local(name))
    }

    fn is_local(&self, name: &str) -> bool {
        self.locals.iter().any(|local| local == name)
    }

    fn read(&mut self, name: &mut String, keys: Vec<Text>) {
        if !name.is_empty() && !self.is_local(name) {
            self.reads.insert(Read { variable: name.as_str().into(), keys });
            *name = alias(name);
        }
    }
}

/// What an outside variable is called in the tree, so that one named `map` does not hide the function.
pub(super) fn alias(variable: &str) -> String {
    if JsonataFunction::position(variable).is_some() { format!("`{variable}") } else { variable.into() }
}

fn assigned(node: &AstNode) -> Option<&String> {
    let AstNode::Binary { op: BinaryOp::ColonEqual, lhs, .. } = node else { return None };
    if let AstNode::Variable(name) = &**lhs { Some(name) } else { None }
}

fn builtin_call(position: usize, context: AstNode, args: Vec<AstNode>) -> AstNode {
    Hook::Builtin.call([tree::number(position), context].into_iter().chain(args))
}

/// A built-in function as a value.
pub(super) fn as_callback(position: usize) -> AstNode {
    let function = &JSONATA_FUNCTIONS[position];
    // JSONata passes an item's index to a second parameter, but hides `$string`'s.
    as_lambda(position, if function.name == "string" { 1 } else { function.arity() })
}

fn as_lambda(position: usize, arity: usize) -> AstNode {
    // No expression can spell these names, so they hide nothing.
    let params: Vec<String> = (0..arity).map(|at| format!(" {at}")).collect();
    let body = builtin_call(position, AstNode::Null, params.iter().map(AstNode::variable).collect());
    AstNode::Lambda { params, body: Box::new(body), signature: None, thunk: true }
}

fn at_top_level(name: &str, bare_name: Option<Text>) -> Refusal {
    unsupported(format!("Reference to '{name}' at the top level is not supported."), bare_name)
}

fn unsupported(message: String, bare_name: Option<Text>) -> Refusal {
    Refusal { kind: RefusalKind::Unsupported, message, bare_name }
}
