//! Walking and building the library's syntax tree.

use jsonata_core::ast::{AstNode, PathStep, Stage};

/// A node's direct children in the order written, each with whether it runs once for every item of some sequence,
/// with that item as its context.
pub(super) fn children(node: &mut AstNode) -> Vec<(&mut AstNode, bool)> {
    use AstNode::*;
    match node {
        Path { steps } => {
            let mut children = Vec::new();
            for (at, step) in steps.iter_mut().enumerate() {
                children.push((&mut step.node, at > 0));
                children.extend(filters(&mut step.stages).map(each));
            }
            children
        }
        Binary { lhs, rhs, .. } => vec![once(lhs), once(rhs)],
        Unary { operand: child, .. } | Lambda { body: child, .. } | FunctionApplication(child) => vec![once(child)],
        Function { args: items, .. } | Array(items) | ArrayGroup(items) | Block(items) => {
            items.iter_mut().map(once).collect()
        }
        Call { procedure, args } => [&mut **procedure].into_iter().chain(args).map(once).collect(),
        Object(pairs) => pairs.iter_mut().flat_map(|(key, value)| [key, value]).map(once).collect(),
        ObjectTransform { input, pattern } => {
            let pairs = pattern.iter_mut().flat_map(|(key, value)| [key, value]);
            [once(input)].into_iter().chain(pairs.map(each)).collect()
        }
        Conditional { condition, then_branch, else_branch } => {
            [condition, then_branch].into_iter().chain(else_branch).map(|child| once(child)).collect()
        }
        Sort { input, terms } => {
            [once(input)].into_iter().chain(terms.iter_mut().map(|term| each(&mut term.0))).collect()
        }
        Transform { location, update, delete } => {
            [location, update].into_iter().chain(delete).map(|child| each(child)).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn filters(stages: &mut [Stage]) -> impl Iterator<Item = &mut AstNode> {
    stages.iter_mut().filter_map(|stage| if let Stage::Filter(filter) = stage { Some(&mut **filter) } else { None })
}

/// Puts `wrapper(node)` in the node's place.
pub(super) fn wrap(node: &mut AstNode, wrapper: impl FnOnce(AstNode) -> AstNode) {
    *node = wrapper(std::mem::replace(node, AstNode::Undefined));
}

pub(super) fn call(name: &str, args: impl IntoIterator<Item = AstNode>) -> AstNode {
    AstNode::Function { name: name.into(), args: args.into_iter().collect(), is_builtin: true }
}

/// `node[]`, which keeps a sequence of one item whole on its way through a planted call.
pub(super) fn kept(node: AstNode) -> AstNode {
    AstNode::Path { steps: vec![PathStep::with_stages(node, vec![Stage::KeepArray])] }
}

pub(super) fn number(number: usize) -> AstNode {
    AstNode::Number(number as f64)
}

/// `$`
pub(super) fn context() -> AstNode {
    AstNode::variable("")
}

fn once(child: &mut AstNode) -> (&mut AstNode, bool) {
    (child, false)
}

fn each(child: &mut AstNode) -> (&mut AstNode, bool) {
    (child, true)
}
