//! Every function that an expression can call: JSONata 2.0.6's without `$eval`, and AWS's six.

#[derive(Debug)]
pub struct JsonataFunction {
    /// Without its `$`.
    pub name: &'static str,
    /// Such as `str, start, length?`.
    pub parameters: &'static str,
    pub summary: &'static str,
}

impl JsonataFunction {
    /// Such as `$substring(str, start, length?)`.
    pub fn signature(&self) -> String {
        format!("${}({})", self.name, self.parameters)
    }

    pub(super) fn position(name: &str) -> Option<usize> {
        JSONATA_FUNCTIONS.binary_search_by_key(&name, |function| function.name).ok()
    }

    pub(super) fn arity(&self) -> usize {
        self.parameters.split_terminator(',').count()
    }

    /// Which argument is a function that this one calls.
    pub(super) fn callback(&self) -> Option<usize> {
        self.parameters.split(", ").position(|parameter| parameter.starts_with("function"))
    }
}

macro_rules! functions {
    ($($name:literal ($parameters:literal) $summary:literal)+) => {
        /// Sorted by name.
        pub const JSONATA_FUNCTIONS: &[JsonataFunction] =
            &[$(JsonataFunction { name: $name, parameters: $parameters, summary: $summary }),+];
    };
}

functions! {
    "abs" ("number") "The number without its sign"
    "append" ("array1, array2") "One array after the other"
    "assert" ("condition, message?") "Fails unless the condition is true"
    "average" ("array") "The mean of the numbers"
    "base64decode" ("str") "The text that the Base64 holds"
    "base64encode" ("str") "The text in Base64"
    "boolean" ("value") "Whether the value counts as true"
    "ceil" ("number") "Rounded up"
    "clone" ("value") "A copy of the object or array"
    "contains" ("str, pattern") "Whether the text holds a string or matches a regex"
    "count" ("array") "How many items there are"
    "decodeUrl" ("str") "A URL without its percent escapes"
    "decodeUrlComponent" ("str") "A part of a URL without its percent escapes"
    "distinct" ("array") "The items without repeats"
    "each" ("object, function") "The function's result for each value and key"
    "encodeUrl" ("str") "A URL with percent escapes"
    "encodeUrlComponent" ("str") "A part of a URL with percent escapes"
    "error" ("message?") "Fails with the message"
    "exists" ("value") "Whether there is a value; null is one"
    "filter" ("array, function") "The items that pass the test"
    "floor" ("number") "Rounded down"
    "formatBase" ("number, radix?") "The number in another base"
    "formatInteger" ("number, picture") "An integer in digits, words or numerals"
    "formatNumber" ("number, picture, options?") "The number as the picture shows it"
    "fromMillis" ("number, picture?, timezone?") "A timestamp from milliseconds since 1970"
    "hash" ("str, algorithm") "The MD5, SHA-1, SHA-256, SHA-384 or SHA-512 digest"
    "join" ("array, separator?") "The strings as one"
    "keys" ("object") "The object's keys"
    "length" ("str") "How many characters there are"
    "lookup" ("object, key") "The value under the key"
    "lowercase" ("str") "The text in lower case"
    "map" ("array, function") "The function's result for each item"
    "match" ("str, pattern, limit?") "Each match of the regex, with its index and groups"
    "max" ("array") "The largest number"
    "merge" ("array") "The objects as one; later keys win"
    "millis" ("") "The time in milliseconds since 1970"
    "min" ("array") "The smallest number"
    "not" ("value") "Whether the value counts as false"
    "now" ("picture?, timezone?") "The time as a timestamp"
    "number" ("value") "The value as a number"
    "pad" ("str, width, char?") "Padded on the right, or on the left if the width is negative"
    "parse" ("str") "The value that the JSON text holds"
    "parseInteger" ("str, picture") "The integer in text that follows the picture"
    "partition" ("array, size") "The array in chunks"
    "power" ("base, exponent") "The base raised to the exponent"
    "random" ("seed?") "A number from 0 up to 1"
    "range" ("start, end, step") "The integers from start to end"
    "reduce" ("array, function, initial?") "The items folded into one value"
    "replace" ("str, pattern, replacement, limit?") "The text with each match replaced"
    "reverse" ("array") "The items in reverse order"
    "round" ("number, precision?") "Rounded, with halves going to the even digit"
    "shuffle" ("array") "The items in random order"
    "sift" ("object, function") "The entries that pass the test"
    "single" ("array, function?") "The one item that passes the test"
    "sort" ("array, function?") "The items in order"
    "split" ("str, separator, limit?") "The parts between the separators"
    "spread" ("object") "One object for each entry"
    "sqrt" ("number") "The square root"
    "string" ("value, prettify?") "The value as text, or as JSON"
    "substring" ("str, start, length?") "A part of the text"
    "substringAfter" ("str, chars") "What follows the first occurrence"
    "substringBefore" ("str, chars") "What precedes the first occurrence"
    "sum" ("array") "The total of the numbers"
    "toMillis" ("timestamp, picture?") "Milliseconds since 1970"
    "trim" ("str") "The text with its white space tidied"
    "type" ("value") "The name of the value's type"
    "uppercase" ("str") "The text in upper case"
    "uuid" ("") "A random version 4 UUID"
    "zip" ("array1, array2") "The arrays' items, grouped by position"
}
