//! The predicates of filters, such as `@.price < 10`.

use asl_query::{Operand, Predicate};

use super::{
    path::Setting,
    term::{Code, Kind, Term},
    translator::{Assumption, Translated, Translator},
};

impl Translator {
    /// `item` is what `@` stands for. The result is true or false, or nothing where that counts as false.
    pub fn predicate(&mut self, predicate: &Predicate, item: &Code, setting: Setting) -> Translated<Code> {
        let mut each = |predicates: &[Predicate]| -> Translated<Vec<Code>> {
            predicates.iter().map(|predicate| self.predicate(predicate, item, setting)).collect()
        };
        Ok(match predicate {
            Predicate::Any(predicates) => Code::any(each(predicates)?),
            Predicate::All(predicates) => Code::all(each(predicates)?),
            Predicate::Not(inner) => {
                let code = self.predicate(inner, item, setting)?;
                // `$not` of nothing is nothing, and an order with a missing side is nothing.
                match code.text.contains(['<', '>']) {
                    true => Code::atom(Kind::Scalar, format!("({code} ? false : true)")),
                    false => code.negated(),
                }
            }
            Predicate::Exists(operand) => test(format!("$exists({})", self.operand(operand, item, setting)?)),
            Predicate::Matches(operand, pattern) => {
                if pattern.flags.contains(['s', 'm']) {
                    return Err(format!("{} has a pattern with a flag that JSONata lacks.", setting.text));
                }
                let (value, flags) =
                    (self.operand(operand, item, setting)?, if pattern.flags.contains('i') { "i" } else { "" });
                let matches = test(format!("$contains($string({value}), /^(?:{})$/{flags})", pattern.source));
                Code::all(vec![test(format!("$exists({value})")), matches])
            }
            Predicate::Compare(left, operator, right) | Predicate::Pair(left, operator, right) => {
                let is_relative = matches!(right, Operand::Path { relative: true, .. });
                if is_relative && operator.token.ends_with("of") {
                    return Err(format!("{} uses {} between two members of an item.", setting.text, operator.token));
                }
                let (left, right) = (self.operand(left, item, setting)?, self.operand(right, item, setting)?);
                self.comparison(&left, operator.token, &right)
            }
        })
    }

    fn operand(&mut self, operand: &Operand, item: &Code, setting: Setting) -> Translated<Code> {
        let term = match operand {
            Operand::Literal(value) => Term::literal(value),
            Operand::Path { relative, segments } => {
                self.follow(if *relative { Term::Code(item.clone()) } else { setting.root.clone() }, segments, setting)?
            }
        };
        Ok(self.code(&term))
    }

    fn comparison(&mut self, left: &Code, operator: &str, right: &Code) -> Code {
        let (is_array, is_string) = (left.has_type("=", "array"), left.has_type("=", "string"));
        let count = |condition: &str| test(format!("$count({}[{condition}])", left.tight()));
        let (shared, zero) = (format!("$ in {}", right.tight()), test("0".to_owned()));
        let length = test(format!("({is_string} ? $length({left}) : {is_array} ? $count({left}))"));
        match operator {
            "===" => left.compared("=", right),
            "==" if right.kind != Kind::Array && !self.assumes(Assumption::SameTypes) => {
                // JSONPath's `==` reads a string as a number when it meets one.
                let has_number = test(format!("'number' in [$type({left}), $type({right})]"));
                let [left_text, right_text] = [left, right].map(|side| test(format!("$string({side})")));
                Code::any(vec![
                    left.compared("=", right),
                    Code::all(vec![has_number, left_text.compared("=", &right_text)]),
                ])
            }
            "==" => left.compared("=", right),
            "in" => left.compared("in", right),
            "subsetof" => Code::all(vec![is_array, count(&format!("$not({shared})")).compared("=", &zero)]),
            "anyof" => Code::all(vec![is_array, count(&shared).compared(">", &zero)]),
            "noneof" => Code::all(vec![is_array, count(&shared).compared("=", &zero)]),
            "contains" => test(format!(
                "({is_string} ? $contains({left}, {right}) : {is_array} and {})",
                right.compared("in", left)
            )),
            "size" => length.compared("=", right),
            "empty" => length.compared(if right.text == "true" { "=" } else { "!=" }, &zero),
            _ if self.assumes(Assumption::SameTypes) => left.compared(operator, right),
            _ => {
                let both = |name| Code::all(vec![left.has_type("=", name), right.has_type("=", name)]);
                let guard = match right.kind {
                    Kind::String => is_string,
                    Kind::Scalar => left.has_type("=", "number"),
                    _ => Code::any(vec![both("number"), both("string")]),
                };
                Code::all(vec![guard, left.compared(operator, right)])
            }
        }
    }
}

fn test(text: String) -> Code {
    Code::atom(Kind::Scalar, text)
}
