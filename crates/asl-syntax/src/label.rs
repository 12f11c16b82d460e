//! Short, readable descriptions of transitions.

use asl_query::Jsonata;

use crate::{Comparable, Node, Relation, StateOutline, TransitionKind};

impl StateOutline {
    /// A rule's condition, such as `$.foo == 1`; a catcher's errors; `Default`; or nothing, for `Next`.
    pub fn label(&self, transition: TransitionKind) -> String {
        let item = |field, index: usize| self.node.get(field)?.items().get(index);
        match transition {
            TransitionKind::Next => String::new(),
            TransitionKind::Default => "Default".into(),
            TransitionKind::Rule(index) => {
                item("Choices", index).and_then(|rule| condition(rule, false)).unwrap_or(format!("Rule {}", index + 1))
            }
            TransitionKind::Catch(index) => {
                let errors = item("Catch", index).and_then(|catcher| catcher.get("ErrorEquals"));
                errors.map_or(&[][..], Node::items).iter().filter_map(Node::as_str).collect::<Vec<_>>().join(", ")
            }
        }
    }
}

fn condition(rule: &Node, is_nested: bool) -> Option<String> {
    let variable = rule.get("Variable").and_then(Node::as_str).unwrap_or("?");
    rule.members().iter().find_map(|member| {
        let (key, operand) = (member.key.as_str(), &member.value);
        Some(match key {
            "Condition" => match operand.as_str() {
                Some(source) => {
                    let source = Jsonata::source_in(source.trim()).unwrap_or(source);
                    source.split_whitespace().collect::<Vec<_>>().join(" ")
                }
                None => operand.to_value().to_json(),
            },
            "And" | "Or" => {
                let parts: Vec<_> = operand.items().iter().filter_map(|part| condition(part, true)).collect();
                let joined = parts.join(if key == "And" { " and " } else { " or " });
                if is_nested && parts.len() > 1 { format!("({joined})") } else { joined }
            }
            "Not" => format!("not ({})", condition(operand, false)?),
            "StringMatches" => format!("{variable} matches {}", operand.to_value().to_json()),
            _ if key.starts_with("Is") => {
                let verb = if operand.as_bool() == Some(false) { "is not" } else { "is" };
                format!("{variable} {verb} {}", key[2..].to_lowercase())
            }
            _ => {
                let (_, relation, is_path) = comparison(key)?;
                let operand = if is_path { operand.as_str()?.into() } else { operand.to_value().to_json() };
                format!("{variable} {} {operand}", relation.symbol())
            }
        })
    })
}

/// Takes apart an operator such as `NumericLessThanPath`. The flag says whether its operand is a path.
pub(crate) fn comparison(operator: &str) -> Option<(Comparable, Relation, bool)> {
    use {Comparable::*, Relation::*};
    let stem = operator.strip_suffix("Path");
    let (kind, relation) = [("String", String), ("Numeric", Numeric), ("Boolean", Boolean), ("Timestamp", Timestamp)]
        .into_iter()
        .find_map(|(prefix, kind)| Some((kind, stem.unwrap_or(operator).strip_prefix(prefix)?)))?;
    let relation = match relation {
        "Equals" => Equals,
        _ if kind == Boolean => return None,
        "LessThan" => LessThan,
        "GreaterThan" => GreaterThan,
        "LessThanEquals" => LessThanEquals,
        "GreaterThanEquals" => GreaterThanEquals,
        _ => return None,
    };
    Some((kind, relation, stem.is_some()))
}

impl Relation {
    pub fn symbol(self) -> &'static str {
        match self {
            Relation::Equals => "==",
            Relation::LessThan => "<",
            Relation::GreaterThan => ">",
            Relation::LessThanEquals => "<=",
            Relation::GreaterThanEquals => ">=",
        }
    }
}
