//! What can be told about a node without running it.

use jsonata_core::ast::{AstNode, BinaryOp, PathStep, Stage};

use crate::jsonata::{
    names,
    tree::{self, children},
};

/// Where a path starts and the keys and indexes that it follows from there; `null` stands for a wildcard.
pub(super) fn route(steps: &[PathStep]) -> Option<Vec<AstNode>> {
    let mut route = vec![if is_variable(&steps[0]) { steps[0].node.clone() } else { tree::context() }];
    for (at, step) in steps.iter().enumerate() {
        match &step.node {
            AstNode::Name(key) => route.push(AstNode::string(key)),
            AstNode::Wildcard | AstNode::Descendant => route.push(AstNode::Null),
            AstNode::Variable(_) if at == 0 => {}
            _ => break,
        }
        match step.stages.first() {
            Some(Stage::Filter(index)) if matches!(**index, AstNode::Number(_)) => route.push((**index).clone()),
            Some(Stage::Filter(_)) => break,
            _ => {}
        }
    }
    (route.len() > 1 && steps.len() > 1).then_some(route)
}

/// Whether the node only compares and computes with the fields of its item.
pub(super) fn is_short_and_flat(node: &mut AstNode, allowance: &mut usize) -> bool {
    use {AstNode::*, BinaryOp::*};
    let is_flat = match &*node {
        Binary { op, .. } => !matches!(op, Concatenate | Range | ChainPipe | ColonEqual | In),
        Path { steps } => steps.iter().all(|step| step.stages.is_empty() && !names::binds(step)),
        Variable(name) => name.is_empty(),
        Name(_) | Unary { .. } | Conditional { .. } | Block(_) | FunctionApplication(_) | Object(_) => true,
        _ => is_literal(node),
    };
    *allowance = allowance.saturating_sub(1);
    is_flat && *allowance > 0 && children(node).into_iter().all(|(child, _)| is_short_and_flat(child, allowance))
}

/// How deep a function's body nests, whichever way its conditions go.
pub(super) fn least_depth(node: &mut AstNode) -> usize {
    1 + match node {
        AstNode::Conditional { condition, .. } => least_depth(condition),
        AstNode::Binary { lhs, .. } => least_depth(lhs),
        _ => 0,
    }
}

pub(super) fn starts_with_brackets(node: &AstNode) -> bool {
    match node {
        AstNode::Path { steps } => steps.len() == 1 && starts_with_brackets(&steps[0].node),
        AstNode::ObjectTransform { input, .. } => starts_with_brackets(input),
        _ => matches!(node, AstNode::Array(_)),
    }
}

pub(super) fn is_literal(node: &AstNode) -> bool {
    use AstNode::*;
    match node {
        Unary { operand, .. } => matches!(**operand, Number(_)),
        _ => matches!(node, String(_) | Number(_) | Boolean(_) | Null | Regex { .. }),
    }
}

pub(super) fn is_key(node: &AstNode) -> bool {
    matches!(node, AstNode::Name(_) | AstNode::Wildcard | AstNode::Descendant | AstNode::Parent(_))
}

pub(super) fn is_variable(step: &PathStep) -> bool {
    matches!(step.node, AstNode::Variable(_))
}
