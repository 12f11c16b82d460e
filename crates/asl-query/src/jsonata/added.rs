//! AWS's added functions, and those of JSONata's that must read the virtual clock or the seeded generator.

use asl_value::Value;
use jsonata_core::value::JValue;

use super::{
    JsonataFunction,
    error::{Outcome, bad_argument, failure, out_of_memory},
    host::State,
    library::components,
};
use crate::{Algorithm, ambient::JavaRandom};

const MAX_RANGE: i128 = 360_145;

impl State {
    /// `None` leaves the call to the library.
    pub fn call_own(&mut self, function: &JsonataFunction, context: &JValue, args: &[JValue]) -> Option<Outcome> {
        let given = Arguments { function, args };
        let now = JValue::Number(self.ambient.now as f64);
        let result = match (function.name, args) {
            ("partition", _) => partition(given),
            ("range", _) => range(given),
            ("hash", _) => hash(given),
            ("parse", _) => self.parse(given),
            ("random", _) => given.integer(0).map(|seed| {
                JValue::Number(seed.map_or_else(|| self.ambient.fraction(), |seed| JavaRandom::new(seed).fraction()))
            }),
            ("uuid", _) => Ok(JValue::string(self.ambient.uuid())),
            ("millis", _) => Ok(now),
            ("now", _) => given
                .text(0)
                .and(given.text(1))
                .and_then(|_| self.library.call("fromMillis", context, &[&[now], &args[..args.len().min(2)]].concat())),
            ("shuffle", [JValue::Array(items)]) => Ok(self.shuffle(items.to_vec())),
            ("toMillis", [JValue::String(text), JValue::String(picture)]) => self.read_time(text, picture),
            _ => return None,
        };
        Some(if args.len() > function.arity() { Err(given.wrong(function.arity())) } else { result })
    }

    fn parse(&mut self, given: Arguments) -> Outcome {
        let Some(text) = given.text(0)? else { return Ok(JValue::Undefined) };
        self.meter.spend(text.len() as u64)?;
        let value = text.parse::<Value>().ok().and_then(|value| self.bridge.import_parsed(&value));
        value.ok_or_else(|| failure("D3137: Invalid JSON"))
    }

    fn shuffle(&mut self, mut items: Vec<JValue>) -> JValue {
        for last in (1..items.len()).rev() {
            items.swap(last, self.ambient.below(last as u64 + 1) as usize);
        }
        JValue::array(items)
    }

    /// The library would take the leading components that a picture lacks from the real clock, so they are put
    /// before the text, from the virtual one.
    fn read_time(&mut self, text: &str, picture: &str) -> Outcome {
        const COMPONENTS: [(&str, &str); 6] = [
            ("YXxWw", "[Y0001] "),
            ("Md", "[M01] "),
            ("D", "[D01] "),
            ("HhP", "[H01] "),
            ("m", "[m01] "),
            ("s", "[s01] "),
        ];
        let present: String = components(picture).filter_map(|it| it.trim_start().chars().next()).collect();
        let missing = COMPONENTS.iter().take_while(|(letters, _)| !letters.contains(|letter| present.contains(letter)));
        let lead: String = missing.map(|(_, marker)| *marker).filter(|_| !present.is_empty()).collect();
        let now = [JValue::Number(self.ambient.now as f64), JValue::string(lead.as_str())];
        let now = if lead.is_empty() { JValue::Null } else { self.library.call("fromMillis", &JValue::Null, &now)? };
        let args = [format!("{}{text}", now.as_str().unwrap_or_default()), lead + picture].map(JValue::string);
        self.meter.spend(2000)?;
        self.library.call("toMillis", &JValue::Null, &args)
    }
}

fn partition(given: Arguments) -> Outcome {
    let items = match given.args.first() {
        None | Some(JValue::Undefined) => &[][..],
        Some(JValue::Array(items)) => items,
        Some(_) => return Err(failure("T0412: Argument 1 of function \"partition\" must be an array of undefined")),
    };
    let size = match given.integer(1)? {
        Some(..0) => return Err(failure("D3137: Second argument must be zero or greater")),
        size => size.map_or(items.len(), |size| usize::try_from(size).unwrap_or(usize::MAX)),
    };
    if size == 0 || items.is_empty() {
        return Ok(JValue::Undefined);
    }
    Ok(JValue::array(items.chunks(size).map(|chunk| JValue::array(chunk.to_vec())).collect()))
}

fn range(given: Arguments) -> Outcome {
    let (start, end) =
        (given.integer(0)?.ok_or_else(|| given.wrong(0))?, given.integer(1)?.ok_or_else(|| given.wrong(1))?);
    let step = given.integer(2)?.unwrap_or(0);
    let [start, end, step] = [start, end, step].map(i128::from);
    if step == 0 || (end - start).signum() == -step.signum() {
        return Ok(JValue::Undefined);
    }
    let count = (end - start) / step + 1;
    if count > MAX_RANGE {
        return Err(out_of_memory());
    }
    Ok(JValue::sequence_flat((0..count).map(|at| JValue::Number((start + at * step) as f64)).collect(), true))
}

fn hash(given: Arguments) -> Outcome {
    let text = given.text(0)?.ok_or_else(|| given.wrong(0))?;
    let Some(name) = given.text(1)? else { return Ok(JValue::Undefined) };
    let algorithm = Algorithm::named(name).ok_or_else(|| {
        failure(format!("D3137: Hash algorithm '{name}' must be one of SHA-1, SHA-384, SHA-256, SHA-512, MD5"))
    })?;
    Ok(JValue::string(algorithm.hex_digest(text)))
}

/// Reads arguments by type. One that is missing or undefined is `None`.
#[derive(Clone, Copy)]
struct Arguments<'a> {
    function: &'a JsonataFunction,
    args: &'a [JValue],
}

impl<'a> Arguments<'a> {
    fn get<T>(self, at: usize, read: impl FnOnce(&'a JValue) -> Option<T>) -> Outcome<Option<T>> {
        let value = self.args.get(at).filter(|value| !value.is_undefined());
        value.map(|value| read(value).ok_or_else(|| self.wrong(at))).transpose()
    }

    /// AWS drops a fraction, rounding toward zero.
    fn integer(self, at: usize) -> Outcome<Option<i64>> {
        self.get(at, |value| value.as_f64().map(|number| number as i64))
    }

    fn text(self, at: usize) -> Outcome<Option<&'a str>> {
        self.get(at, JValue::as_str)
    }

    fn wrong(self, at: usize) -> jsonata_core::evaluator::EvaluatorError {
        bad_argument(self.function.name, at + 1)
    }
}
