//! Guards for calls: to the library's higher-order functions, and to the expression's own.

use jsonata_core::ast::AstNode;

use super::{Place, Planter, shape::is_literal};
use crate::jsonata::{
    JSONATA_FUNCTIONS,
    host::Hook,
    tree::{self, children, number, wrap},
};

impl Planter {
    pub(super) fn builtin(&mut self, node: &mut AstNode, place: Place) {
        let AstNode::Function { args, .. } = node else { return };
        let [AstNode::Number(position), _, given @ ..] = &mut args[..] else { return };
        let function = &JSONATA_FUNCTIONS[*position as usize];
        let may_call_back =
            function.callback().is_some_and(|at| given.len() > at || matches!(function.name, "each" | "sift"))
                || function.name == "match"
                || (function.name == "replace" && !given.iter().skip(1).all(is_literal));
        if !may_call_back {
            return given.iter_mut().for_each(|argument| self.visit(argument, place.inner()));
        }
        // Only the evaluator that made a function can call it, so these calls stay with the library.
        let mut given = args.split_off(2);
        if function.name == "replace" && given.len() == 2 && place.repeats && is_literal(&given[0]) {
            given.insert(0, tree::context());
        }
        let callback = given.get(function.callback().unwrap_or(2)).filter(|callback| !is_literal(callback));
        callback.into_iter().for_each(|callback| self.note_call(callback));
        let is_told = !place.keeps_shape && !place.is_tail;
        for argument in &mut given {
            let keeps_shape = matches!(argument, AstNode::Lambda { .. });
            self.visit(
                argument,
                Place { depth: if is_told { 1 } else { place.depth + 1 }, keeps_shape, ..place.inner() },
            );
        }
        if function.name == "match" {
            given.iter_mut().for_each(|argument| wrap(argument, |argument| Hook::Match.call([argument])));
        } else if function.name == "replace" && given.len() > 2 {
            // `$replace` multiplies its subject by its replacement.
            wrap(&mut given[0], |subject| Hook::Subject.call([subject]));
            wrap(&mut given[1], |pattern| Hook::Pattern.call([pattern]));
            wrap(&mut given[2], |replacement| Hook::Replacement.call([replacement]));
        } else if let Some(first) = given.first_mut().filter(|first| !matches!(first, AstNode::Lambda { .. })) {
            wrap(first, |first| Hook::Spread.call([first]));
        }
        if let ("reduce", [items, _]) = (function.name, &mut given[..]) {
            wrap(items, |items| Hook::Reduce.call([items]));
        }
        // A function's last call returns its sequence as it is. Only the need to count depth outweighs that.
        let place = Place { keeps_shape: place.keeps_shape || (place.is_tail && !self.may_recurse), ..place };
        if let Some(first) = given.first_mut().filter(|_| place.keeps_shape) {
            wrap(first, |first| Hook::Callee.call([AstNode::string(function.name), first]));
        }
        *node = tree::call(function.name, given);
        if place.is_tail && !place.keeps_shape {
            wrap(node, tree::kept);
            nest(node, place);
            return wrap(node, |node| Hook::Release.call([node]));
        }
        nest(node, place);
    }

    fn note_call(&mut self, function: &AstNode) {
        let is_defined = callee(function).is_some_and(|name| self.defined.iter().any(|defined| defined == name));
        self.may_recurse |= !is_defined && !matches!(function, AstNode::Lambda { .. } | AstNode::Transform { .. });
    }

    /// Pays for what a partial application holds on to, which includes its function unless that is written in place.
    fn partial(&mut self, node: &mut AstNode, place: Place) {
        for (child, _) in children(node) {
            let is_held = !matches!(child, AstNode::Placeholder | AstNode::Lambda { .. });
            self.visit(child, place.inner());
            if is_held {
                wrap(child, |child| Hook::Hold.call([child]));
            }
        }
        if matches!(node, AstNode::Function { .. }) {
            wrap(node, |node| Hook::Hold.call([node]));
        }
    }

    /// A call to a function of the expression's own.
    pub(super) fn call(&mut self, node: &mut AstNode, place: Place) {
        let is_chain = matches!(node, AstNode::Binary { .. });
        match &*node {
            AstNode::Call { procedure: function, .. } | AstNode::Binary { rhs: function, .. } => {
                self.note_call(function)
            }
            call => self.note_call(call),
        }
        let is_partial = children(node).iter().any(|(child, _)| matches!(child, AstNode::Placeholder));
        if is_partial && place.repeats {
            return self.partial(node, place);
        }
        // A call in tail position takes its caller's place, and so nests no deeper.
        let place = Place { keeps_shape: place.keeps_shape || (place.is_tail && !is_chain), ..place };
        let inner = Place { depth: if place.keeps_shape { place.depth + 1 } else { 1 }, ..place.inner() };
        for (at, (child, _)) in children(node).into_iter().enumerate() {
            self.visit(child, Place { keeps_shape: is_chain && at == 1, ..inner });
        }
        nest(node, place);
    }
}

pub(super) fn nest(node: &mut AstNode, place: Place) {
    if !place.keeps_shape {
        let enter = Hook::Enter.call([number(place.depth), callee(node).map_or(AstNode::Null, AstNode::string)]);
        wrap(node, |node| Hook::Leave.call([enter, node]));
    }
}

pub(super) fn callee(node: &AstNode) -> Option<&str> {
    match node {
        AstNode::Function { name, .. } | AstNode::Variable(name) => Some(name),
        AstNode::Path { steps } => callee(&steps[0].node),
        _ => None,
    }
}
