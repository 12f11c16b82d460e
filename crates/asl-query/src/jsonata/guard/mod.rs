//! Plants calls to the meter in an expression, because the library counts neither work nor memory.
//!
//! Whatever repeats pays each time round, and whatever builds a value has it weighed. So no value outgrows AWS's
//! bound, and no step between two payments takes long.

mod calls;
mod shape;

use asl_value::Text;
use indexmap::IndexMap;
use jsonata_core::ast::{AstNode, BinaryOp};

use calls::{callee, nest};
use shape::{is_key, is_literal, is_short_and_flat, is_variable, least_depth, route, starts_with_brackets};

use super::{
    JsonataFunction,
    host::Hook,
    meter::MAX_NESTING,
    names::{self, Reach},
    tree::{self, children, filters, number, wrap},
};

/// A few short loops that hold no others are bounded by their data, and run much faster unmetered.
pub(super) const FREE_LOOPS: usize = 8;
const SHORT: usize = 24;

pub(super) fn plant(mut tree: AstNode, variables: &IndexMap<Text, Reach>, free_loops: usize) -> AstNode {
    let mut planter = Planter { nodes: 0, free_loops, defined: Vec::new(), may_recurse: false };
    planter.visit(&mut tree, Place::TOP);
    let mut statements = Vec::new();
    for (at, name) in variables.keys().enumerate() {
        let mut value = Hook::Variable.call([number(at)]);
        // A workflow's variable may be called `count`. Where there is none, the name means the function.
        if let Some(position) = JsonataFunction::position(name) {
            let mut function = names::as_callback(position);
            planter.visit(&mut function, Place::TOP);
            value = AstNode::Conditional {
                condition: Box::new(tree::call("exists", [value.clone()])),
                then_branch: Box::new(value),
                else_branch: Some(Box::new(function)),
            };
        }
        let lhs = Box::new(AstNode::Variable(names::alias(name)));
        statements.push(AstNode::Binary { op: BinaryOp::ColonEqual, lhs, rhs: Box::new(value) });
    }
    statements.push(tree);
    AstNode::Block(statements)
}

#[derive(Clone, Copy)]
struct Place {
    /// Levels of nesting since the last one that the meter is told of.
    depth: usize,
    /// Levels of nesting in the text.
    level: usize,
    repeats: bool,
    /// The last thing that a function does.
    is_tail: bool,
    /// The library treats the node here by its shape, so a call around it would change its meaning.
    keeps_shape: bool,
}

impl Place {
    const TOP: Place = Place { depth: 1, level: 1, repeats: false, is_tail: false, keeps_shape: false };

    fn inner(self) -> Place {
        Place { depth: self.depth + 1, level: self.level + 1, is_tail: false, keeps_shape: false, ..self }
    }
}

struct Planter {
    /// Counts the nodes visited that no loop has yet been charged for.
    nodes: usize,
    free_loops: usize,
    /// The functions whose definitions have ended. Calling only these, no function can come to call itself.
    defined: Vec<String>,
    may_recurse: bool,
}

impl Planter {
    fn visit(&mut self, node: &mut AstNode, place: Place) {
        use AstNode::*;
        self.nodes += 1;
        if place.level > MAX_NESTING {
            *node = Hook::Overflow.call([]);
            return;
        }
        let inner = place.inner();
        match node {
            Path { .. } => self.path(node, place),
            Function { name, .. } if name == Hook::Builtin.name() => self.builtin(node, place),
            Function { .. } | Call { .. } | Binary { op: BinaryOp::ChainPipe, .. } => self.call(node, place),
            Lambda { body, .. } => {
                let (before, depth) = (self.nodes, least_depth(body));
                self.visit(body, Place { depth: 1, repeats: true, is_tail: true, ..inner });
                let pay = Hook::Invoke.call([number(self.nodes - before), number(depth)]);
                wrap(body, |body| Block(vec![pay, body]));
                if place.repeats {
                    weigh(node, place);
                }
            }
            Variable(_) | String(_) if place.is_tail => wrap(node, |node| Hook::Weigh.call([node])),
            Conditional { condition, then_branch, else_branch } => {
                self.condition(condition, inner);
                for branch in [then_branch].into_iter().chain(else_branch) {
                    self.visit(branch, Place { is_tail: place.is_tail, ..inner });
                }
            }
            Block(_) | FunctionApplication(_) => {
                let mut statements = children(node);
                let last = statements.pop();
                statements.into_iter().for_each(|(statement, _)| self.visit(statement, inner));
                if let Some((last, _)) = last {
                    let keeps_shape = place.keeps_shape && matches!(last, Path { .. } | Block(_) | Sort { .. });
                    self.visit(last, Place { is_tail: place.is_tail, keeps_shape, ..inner });
                }
            }
            // A function knows its own name only if it is assigned directly.
            Binary { op: BinaryOp::ColonEqual, lhs, rhs } if matches!(**rhs, Lambda { .. }) => {
                self.visit(rhs, Place { keeps_shape: true, ..inner });
                self.defined.extend(callee(lhs).map(Into::into));
                weigh(node, place);
            }
            Binary { op: BinaryOp::And | BinaryOp::Or, lhs, rhs } => {
                self.condition(lhs, inner);
                self.condition(rhs, inner);
            }
            Binary { op, lhs, rhs } => {
                self.visit(lhs, inner);
                self.visit(rhs, inner);
                let (hook, symbol) = match op {
                    BinaryOp::Concatenate => (Hook::Concatenate, None),
                    BinaryOp::Range => (Hook::Range, None),
                    BinaryOp::LessThan => (Hook::Compare, Some("<")),
                    BinaryOp::LessThanOrEqual => (Hook::Compare, Some("<=")),
                    BinaryOp::GreaterThan => (Hook::Compare, Some(">")),
                    BinaryOp::GreaterThanOrEqual => (Hook::Compare, Some(">=")),
                    BinaryOp::In => return wrap(rhs, |rhs| Hook::Search.call([rhs])),
                    BinaryOp::Equal | BinaryOp::NotEqual if place.repeats && !is_literal(lhs) && !is_literal(rhs) => {
                        return wrap(rhs, |rhs| Hook::Scan.call([rhs]));
                    }
                    _ => return,
                };
                let sides = [lhs, rhs].map(|side| std::mem::replace(&mut **side, Undefined));
                *node = hook.call(sides.into_iter().chain(symbol.map(AstNode::string)));
            }
            Unary { operand, .. } if !matches!(**operand, Number(_)) => {
                self.visit(operand, inner);
                *node = Hook::Negate.call([std::mem::replace(&mut **operand, Undefined)]);
            }
            Array(items) | ArrayGroup(items) => {
                for item in items.iter_mut() {
                    let is_nested = starts_with_brackets(item);
                    let may_spread = !is_nested && !is_literal(item) && !matches!(item, Object(_));
                    self.visit(item, Place { keeps_shape: is_nested, ..inner });
                    if may_spread {
                        wrap(item, |item| Hook::Spread.call([item]));
                    }
                }
                weigh(node, place);
            }
            Object(_) | ObjectTransform { .. } | Sort { .. } | Transform { .. } => {
                let takes_path = !matches!(node, Object(_));
                let is_sort = matches!(node, Sort { .. });
                for (child, per_item) in children(node) {
                    if per_item {
                        self.body(child, Hook::Item, Place { repeats: place.repeats || is_sort, ..inner });
                    } else {
                        let keeps_shape = takes_path && !matches!(child, Function { .. } | Call { .. } | Binary { .. });
                        self.visit(child, Place { keeps_shape, ..inner });
                    }
                }
                match node {
                    Transform { location, .. } => wrap(location, |it| Hook::Locate.call([it, tree::context()])),
                    _ => weigh(node, place),
                }
            }
            _ => children(node).into_iter().for_each(|(child, _)| self.visit(child, inner)),
        }
    }

    /// An array is true if any of its items is.
    fn condition(&mut self, node: &mut AstNode, place: Place) {
        let may_be_array = place.repeats && !matches!(node, AstNode::Binary { .. });
        self.visit(node, place);
        if may_be_array {
            wrap(node, |node| Hook::Search.call([node]));
        }
    }

    /// Guards what runs once for each item.
    fn body(&mut self, node: &mut AstNode, hook: Hook, place: Place) {
        let mut allowance = SHORT;
        if hook == Hook::Item && !place.repeats && self.free_loops > 0 && is_short_and_flat(node, &mut allowance) {
            self.free_loops -= 1;
            return;
        }
        let before = self.nodes;
        self.visit(node, Place { repeats: true, ..place });
        let cost = number(std::mem::replace(&mut self.nodes, before + 1) - before);
        match node {
            // The payment has no value, so it adds no item.
            AstNode::ArrayGroup(items) => items.push(hook.call([cost])),
            AstNode::FunctionApplication(inner) if place.keeps_shape => {
                wrap(inner, |inner| AstNode::Block(vec![hook.call([cost]), inner]));
            }
            AstNode::FunctionApplication(inner) => wrap(inner, |inner| hook.call([cost, inner])),
            _ if place.keeps_shape => {}
            _ => wrap(node, |node| hook.call([cost, node])),
        }
    }

    fn path(&mut self, node: &mut AstNode, place: Place) {
        let AstNode::Path { steps } = node else { return };
        let route = route(steps).filter(|_| place.repeats);
        let calls = matches!(steps[0].node, AstNode::Function { .. } | AstNode::Call { .. }) && !place.keeps_shape;
        let builds =
            calls || steps.iter().enumerate().any(|(at, step)| !is_key(&step.node) && (at > 0 || !is_variable(step)));
        let inner = Place { depth: if calls { 1 } else { place.depth + 1 }, ..place.inner() };
        let mut is_joining = false;
        for (at, step) in steps.iter_mut().enumerate() {
            let keeps_shape = step.inner_tuple || matches!(step.node, AstNode::ArrayGroup(_) | AstNode::Sort { .. });
            if at == 0 || matches!(step.node, AstNode::Sort { .. }) {
                self.visit(&mut step.node, Place { keeps_shape: true, ..inner });
            } else if is_joining || !is_key(&step.node) {
                self.body(
                    &mut step.node,
                    if is_joining { Hook::Tuple } else { Hook::Item },
                    Place { keeps_shape, ..inner },
                );
            }
            is_joining |= step.focus.is_some() || (step.index_var.is_some() && place.repeats);
            for filter in filters(&mut step.stages).filter(|filter| !is_literal(filter)) {
                self.body(filter, Hook::Item, inner);
            }
        }
        if place.keeps_shape {
            return;
        }
        if let Some(route) = route {
            wrap(node, |path| Hook::Second.call([Hook::Walk.call(route), path]));
        }
        if calls {
            nest(node, place);
        } else if builds {
            weigh(node, place);
        }
    }
}

fn weigh(node: &mut AstNode, place: Place) {
    if !place.keeps_shape && !children(node).iter().all(|(child, _)| is_literal(child)) {
        wrap(node, |node| Hook::Weigh.call([node]));
    }
}
