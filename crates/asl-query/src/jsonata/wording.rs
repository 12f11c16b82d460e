//! The error messages of JSONata 2.0.6, where the library words them otherwise.

use super::error::without_code;

/// `function` is the one that was being called.
pub(super) fn reword(code: &str, message: &str, function: Option<&str>) -> String {
    let detail = without_code(message);
    let function = || function.map_or("undefined".into(), |name| format!("\"{name}\""));
    let mut numbers = detail.split([' ', ',']).filter_map(|word| word.parse::<usize>().ok());
    match code {
        "T0410" | "T0412" if !detail.contains("function \"") && !detail.contains("function undefined") => {
            let position = match (numbers.next().unwrap_or(1), numbers.next()) {
                (wanted, Some(given)) => wanted.min(given) + 1,
                (position, None) => position,
            };
            let fault = match detail.split_once("array of ") {
                Some((_, kind)) => format!("must be an array of \"{}s\"", kind.to_lowercase()),
                None => "does not match function signature".into(),
            };
            format!("Argument {position} of function {} {fault}", function())
        }
        // The library prints a function as Rust would.
        "T1003" => match detail.split_once("got: ") {
            Some((start, key)) if key.parse::<asl_value::Value>().is_err() => format!("{start}got: a function"),
            _ => detail.into(),
        },
        "T1010" if detail.contains('$') => detail.replace("$", "\"").replace(" does not", "\" does not"),
        "T2001" | "T2002" => detail.replace("of the ", "of the \"").replace(" operator", "\" operator"),
        "D3030" => {
            let text =
                detail.split_once('\'').and_then(|(_, rest)| rest.rsplit_once('\'')).map_or(detail, |(text, _)| text);
            format!("Unable to cast value to a number: {}", asl_value::Value::from(text).to_json())
        }
        "D3100" => {
            let radix = detail.rsplit(' ').next().unwrap_or_default();
            format!("The radix of the formatBase function must be between 2 and 36.  It was given {radix}")
        }
        _ => template(code).map_or(detail.into(), |template| template.replace("{}", &format!("{detail:?}"))),
    }
}

/// `{}` stands for all that the library says.
fn template(code: &str) -> Option<&'static str> {
    Some(match code {
        "T1006" => "Attempted to invoke a non-function",
        "D1001" => "Number out of range: null",
        "D3001" => "Attempting to invoke string function on Infinity or NaN",
        "D3010" => "Second argument of replace function cannot be an empty string",
        "D3020" => "Third argument of split function must evaluate to a positive number",
        "D3080" => "The picture string must only contain a maximum of two sub-pictures",
        "D3081" => "The sub-picture must not contain more than one instance of the 'decimal-separator' character",
        "D3082" => "The sub-picture must not contain more than one instance of the 'percent' character",
        "D3083" => "The sub-picture must not contain more than one instance of the 'per-mille' character",
        "D3084" => "The sub-picture must not contain both a 'percent' and a 'per-mille' character",
        "D3085" => {
            "The mantissa part of a sub-picture must contain at least one character that is either an \
             'optional digit character' or a member of the 'decimal digit family'"
        }
        "D3086" => {
            "The sub-picture must not contain a passive character that is preceded by an active character and \
             that is followed by another active character"
        }
        "D3087" => {
            "The sub-picture must not contain a 'grouping-separator' character that appears adjacent to a \
             'decimal-separator' character"
        }
        "D3088" => "The sub-picture must not contain a 'grouping-separator' at the end of the integer part",
        "D3089" => "The sub-picture must not contain two adjacent instances of the 'grouping-separator' character",
        "D3090" => {
            "The integer part of the sub-picture must not contain a member of the 'decimal digit family' that \
             is followed by an instance of the 'optional digit character'"
        }
        "D3091" => {
            "The fractional part of the sub-picture must not contain an instance of the 'optional digit \
             character' that is followed by a member of the 'decimal digit family'"
        }
        "D3092" => {
            "A sub-picture that contains a 'percent' or 'per-mille' character must not contain a character \
             treated as an 'exponent-separator'"
        }
        "D3093" => {
            "The exponent part of the sub-picture must comprise only of one or more characters that are \
             members of the 'decimal digit family'"
        }
        "D3130" => {
            "Formatting or parsing an integer as a sequence starting with {} is not supported by this \
             implementation"
        }
        "D3131" => "In a decimal digit pattern, all digits must be from the same decimal group",
        "D3132" => "Unknown component specifier {} in date/time picture string",
        "D3133" => {
            "The 'name' modifier can only be applied to months and days in the date/time picture string, not \
             {}"
        }
        "D3134" => "The timezone integer format specifier cannot have more than four digits",
        "D3135" => "No matching closing bracket ']' in date/time picture string",
        "D3136" => "The date/time picture string is missing specifiers required to parse the timestamp",
        "D3138" => "The $single() function expected exactly 1 matching result.  Instead it matched more.",
        "D3139" => "The $single() function expected exactly 1 matching result.  Instead it matched 0.",
        _ => return None,
    })
}
