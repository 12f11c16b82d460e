//! JSONata: AWS's additions and restrictions, the bounds, and data that passes through.

use asl_query::{Ambient, Evaluator, JSONATA_FUNCTIONS, Jsonata, RefusalKind};
use asl_value::{Step, Text, Value, object};
use fastrand::Rng;

const DATA: &str = r#"{"n": 3, "id": 9007199254740993, "price": 1.50, "none": [], "grid": [[1, 2], [3]], "ok": true,
    "orders": [{"sku": "A", "qty": 2, "tags": ["x", "y"]}, {"sku": "B", "qty": 1, "tags": ["x"]}, {"sku": "A", "qty": 5}]}"#;
/// 2023-11-14T22:13:20.123Z
const NOW: i64 = 1_700_000_000_123;

const TIMEOUT: &str = "Expression evaluation timeout: Check for infinite loop";
const MEMORY: &str = "Expression evaluation memory limit exceeded";
const STACK: &str = "Stack overflow error: Check for non-terminating recursive function.  \
                     Consider rewriting as tail-recursive. Depth=101 max=100";

fn outcome(evaluator: &mut Evaluator, source: &str, seed: u64) -> String {
    let bindings = [("d".into(), DATA.parse().unwrap()), ("count".into(), 7.into())];
    let result = Jsonata::parse(source).map(|it| evaluator.evaluate(&it, &bindings, &mut Ambient::new(NOW, seed)));
    match result {
        Err(refusal) => format!("{:?}: {}", refusal.kind, refusal.message),
        Ok(Err(error)) => error.to_string(),
        Ok(Ok(value)) => value.map_or("undefined".into(), |value| value.to_json()),
    }
}

/// One evaluator serves all the cases, as it does a whole run.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let mut evaluator = Evaluator::default();
    for (source, expected) in cases {
        assert_eq!(outcome(&mut evaluator, source, 1), *expected, "{source:.200}");
    }
}

#[test]
fn syntax_errors_are_worded_as_in_2_0_6() {
    check(&[
        ("2 *", "Invalid: Unexpected end of expression"),
        ("$d[1,2)", r#"Invalid: Expected "]", got ",""#),
        ("(1", r#"Invalid: Expected ")" before end of expression"#),
        ("$d.n == 1", r#"Invalid: The symbol "=" cannot be used as a unary operator"#),
        ("$d.n ?? 1", r#"Invalid: The symbol "?" cannot be used as a unary operator"#),
        ("$d.n ?: 1", r#"Invalid: The symbol ":" cannot be used as a unary operator"#),
        ("$d.orders[0..1]", r#"Invalid: Expected "]", got "..""#),
        ("$match('a', /a/g)", r#"Invalid: Expected ")", got "g""#),
        ("'a ?? b' /* .. */", r#""a ?? b""#),
    ]);
}

#[test]
fn there_is_no_context_at_the_top_level() {
    check(&[
        ("$map([1], function($x) { phone })", "Unsupported: Reference to 'phone' at the top level is not supported."),
        ("$.phone", "Unsupported: Reference to '$' at the top level is not supported."),
        ("“hi”", "Unsupported: Reference to '“hi”' at the top level is not supported."),
        ("$d.($$)", "Unsupported: Reference to '$$' is not supported."),
        ("$d.orders[qty > 2].$.sku", r#""A""#),
    ]);
    let refusal = Jsonata::parse("1 + price.net").unwrap_err();
    assert_eq!((refusal.kind, refusal.bare_name), (RefusalKind::Unsupported, Some("price".into())));
}

#[test]
fn reads_are_the_free_variables_with_their_keys() {
    let reads = |source| {
        let expression = Jsonata::parse(source).unwrap();
        let keys = |keys: &[Text]| keys.iter().map(|key| format!(".{key}")).collect::<String>();
        expression.reads().iter().map(|it| format!("{}{}", it.variable, keys(&it.keys))).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(reads("$states.input.a.b[0].c & $states"), "states.input.a.b states");
    assert_eq!(reads("($x := $x + 1; $map($y, function($v) { $v + $x }))"), "x y");
    assert_eq!(reads("($f := function() { $g() }; $g := function() { 1 }; $f())"), "");
    assert_eq!(reads("$a@$o.b#$i{$o.k: $i} & $i"), "a i");
    assert_eq!(reads("($map($a, $string) ~> $join) & $count"), "a count");
}

#[test]
fn a_plain_path_is_only_keys_and_constant_indexes() {
    let path = |source| Jsonata::parse(source).unwrap().as_plain_path();
    assert_eq!(path(" $a.b[1] "), Some(("a".into(), vec![Step::Key("b".into()), Step::Index(1)])));
    assert_eq!(path("$count"), Some(("count".into(), Vec::new())));
    assert_eq!([path("$a.b[-1]"), path("$a.b[c]"), path("$a.*"), path("$a + 1")], [None, None, None, None]);
}

#[test]
fn a_variable_may_share_its_name_with_a_function() {
    check(&[
        ("$count + $count([1, 2])", "9"),
        ("($f := $map; $f([1], $string)[])", r#"["1"]"#),
        ("$type($sum)", r#""function""#),
    ]);
}

#[test]
fn aws_adds_six_functions_and_removes_eval() {
    check(&[
        ("$partition([1, 2, 3], 2.9)", "[[1,2],[3]]"),
        ("[$partition([1], 0), $partition([], 1), $range(1, 2), $range(1, 2, -1), $hash('a')]", "[]"),
        ("$partition([1], -2)", "D3137: Second argument must be zero or greater"),
        ("$range(-1.7, 1, 1)", "[-1,0,1]"),
        ("$range(9, 0, -4)", "[9,5,1]"),
        ("$range(4, 4, 1)", "4"),
        ("$range('0', 4, 1)", r#"T0410: Argument 1 of function "range" does not match function signature"#),
        ("$hash('', 'MD5')", r#""d41d8cd98f00b204e9800998ecf8427e""#),
        ("$hash('', 'md5')", "D3137: Hash algorithm 'md5' must be one of SHA-1, SHA-384, SHA-256, SHA-512, MD5"),
        ("$random(42)", "0.7275636800328681"),
        ("$uuid(1)", r#"T0410: Argument 1 of function "uuid" does not match function signature"#),
        ("$map(['[1.0, 9007199254740993]', 'null'], $parse)", "[[1,9007199254740993],null]"),
        ("$parse('{')", "D3137: Invalid JSON"),
        ("$eval('1')", "T1006: Attempted to invoke a non-function"),
    ]);
}

#[test]
fn every_listed_function_can_be_called() {
    for function in JSONATA_FUNCTIONS {
        let outcome = outcome(&mut Evaluator::default(), &format!("${}('1')", function.name), 1);
        assert!(
            !outcome.contains("non-function") && !outcome.contains("nknown"),
            "{}: {outcome}",
            function.signature()
        );
    }
}

#[test]
fn time_comes_from_the_virtual_clock() {
    check(&[
        ("$now()", r#""2023-11-14T22:13:20.123Z""#),
        ("$now('[H01]', '+0100')", r#""23""#),
        ("$millis()", "1700000000123"),
        ("$fromMillis($toMillis('10:30', '[H]:[m]'))", r#""2023-11-14T10:30:00.000Z""#),
    ]);
}

#[test]
fn chance_comes_from_the_seed() {
    for source in ["$random()", "$uuid()", "$shuffle([1..20])"] {
        let [first, again, other] = [1, 1, 2].map(|seed| outcome(&mut Evaluator::default(), source, seed));
        assert!(first == again && first != other, "{source}");
    }
    check(&[("$uuid() = $uuid()", "false"), ("$sort($shuffle([1..5]))", "[1,2,3,4,5]")]);
}

#[test]
fn errors_are_worded_as_in_2_0_6() {
    check(&[
        ("'a' * 2", r#"T2001: The left side of the "*" operator must evaluate to a number"#),
        (
            "$d.orders[sku > 1]",
            r#"T2009: The values "A" and 1 either side of operator ">" must be of the same data type"#,
        ),
        ("$sum(['a'])", r#"T0412: Argument 1 of function "sum" must be an array of "numbers""#),
        ("$filter([1], 1)", r#"T0410: Argument 2 of function "filter" does not match function signature"#),
        ("$count(1, 2)", r#"T0410: Argument 2 of function "count" does not match function signature"#),
        ("$number('x')", r#"D3030: Unable to cast value to a number: "x""#),
        ("$error('no stock')", "D3137: no stock"),
    ]);
}

#[test]
fn urls_are_escaped_as_in_javascript() {
    check(&[
        ("$encodeUrl('/a b?c=[é]&d=50%#e')", r#""/a%20b?c=%5B%C3%A9%5D&d=50%25#e""#),
        (r#"$encodeUrlComponent("it's (a/b)!")"#, r#""it's%20(a%2Fb)!""#),
        ("$decodeUrl('a%20b%2fc%25')", r#""a b%2fc%""#),
        ("$decodeUrlComponent('a%20b%2fc%25')", r#""a b/c%""#),
        ("$decodeUrl('50%')", r#"D3140: Malformed URL passed to $decodeUrl(): "50%""#),
        ("$decodeUrlComponent('%C3')", r#"D3140: Malformed URL passed to $decodeUrlComponent(): "%C3""#),
        ("[['a b'].$encodeUrl(), $map(['c d'], $encodeUrl), 'e f' ~> $encodeUrl]", r#"["a%20b","c%20d","e%20f"]"#),
    ]);
}

#[test]
fn fractions_loose_numbers_and_short_arrays_are_taken_as_in_2_0_6() {
    check(&[
        ("$fromMillis(1.9)", r#""1970-01-01T00:00:00.001Z""#),
        ("[$formatBase(2.5), $formatBase(3.5, 2)]", r#"["2","100"]"#),
        ("['-1.5e+2', '007', '0x1F'].$number()", "[-150,7,31]"),
        ("$number(' 1')", r#"D3030: Unable to cast value to a number: " 1""#),
        ("{1: 1}", "T1003: Key in object structure must evaluate to a string; got: 1"),
        ("{$sum: 1}", "T1003: Key in object structure must evaluate to a string; got: a function"),
        ("$number('.5')", r#"D3030: Unable to cast value to a number: ".5""#),
        ("[$single([1]), $single('a')]", r#"[1,"a"]"#),
        ("$reduce($d.none, function($a, $b) { $a + $b })", "undefined"),
        ("$d.none ~> $reduce(function($a, $b) { $a + $b }, 0)", "0"),
        ("$d.orders.qty ~> $reduce(function($a, $b) { $a + $b })", "8"),
    ]);
}

#[test]
fn results_are_plain_json() {
    check(&[
        ("[1/0, -1/0, {'k': 0/0}]", r#"["Infinity","-Infinity",{"k":"NaN"}]"#),
        ("[function($x) { $x }]", "returned an unsupported result type."),
        ("$map([1], function($x) { $x })[]", "[1]"),
        ("$map([[1], [2, 3]], function($row) { $filter($row, function($x) { $x > 2 }) })", "[[],[3]]"),
        ("$keys({'a': 1})[]", r#"["a"]"#),
        ("$keys({'a': 1})", r#""a""#),
    ]);
}

#[test]
fn regular_expressions_are_javascripts() {
    check(&[
        ("$match('a/b.txt', /[^/]+$/).match", r#""b.txt""#),
        (r"$replace('é-1', /[^\w-.]/, '_')", r#""_-1""#),
        (r"$split('a\u00a0b c', /\s/)", r#"["a","b","c"]"#),
        (r"$replace('a\u3000é', /[\S]/, '')", "\"\u{3000}\""),
        (r"$replace('aBcD1', /[a-b]|\x43/i, '')", r#""D1""#),
        ("$replace('ÉéЯяE', /é|[а-я]/i, '')", r#""E""#),
        (r"$replace('a&[-]^', /[&&\[\]^-]/, '')", r#""a""#),
        (r"$replace('A\tB', /\x41\t\u0042/, '!')", r#""!""#),
        (
            r"$contains('aa', /(a)\1/)",
            "The playground's regular expressions lack look-around and backreferences, which AWS has",
        ),
        (
            "$contains('ab', /a(?=b)/)",
            "The playground's regular expressions lack look-around and backreferences, which AWS has",
        ),
    ]);
}

#[test]
fn depth_is_bounded_at_100() {
    let recurse = |times| format!("($f := function($n) {{ $n = 0 ? 0 : 1 + $f($n - 1) }}; $f({times}))");
    let sum = |terms| vec!["1"; terms].join("+");
    check(&[
        (&recurse(31), "31"),
        (&recurse(32), STACK),
        (&sum(100), "100"),
        (&sum(101), STACK),
        (&sum(50_000), STACK),
    ]);
    check(&[
        (&format!("{}1{}", "(".repeat(50_000), ")".repeat(50_000)), STACK),
        ("($f := function($n) { $n = 0 ? 0 : $f($n - 1) }; $f(5000))", "0"),
        ("($f := function($a) { $sort([1, 2], $f) }; $f(1))", STACK),
        ("$string($reduce([1..500], function($a, $x) { {'a': $a} }, 1))", STACK),
        ("($f := function($a) { $f({'a': $a}) }; $f(1))", STACK),
        ("($f := function($g) { $f(function() { $g }) }; $f(1))", STACK),
    ]);
}

#[test]
fn no_value_outgrows_the_memory_bound() {
    check(&[
        ("$count([1..873782])", "873782"),
        ("$count([1..873783])", MEMORY),
        ("$range(1, 360146, 1)", MEMORY),
        ("$length($reduce([1..22], function($s, $x) { $s & $s }, 'a'))", "4194304"),
        ("$length($reduce([1..23], function($s, $x) { $s & $s }, 'a'))", MEMORY),
        ("($f := function($a) { $f({'a': $a, 'b': $a}) }; $f(1))", MEMORY),
        ("($p := $pad; $p('', 3e9))", MEMORY),
        ("$join([1..1000].$string(), $pad('', 1e6))", MEMORY),
        ("($s := $pad('', 1e5); $replace($s, / /, $s))", MEMORY),
    ]);
}

#[test]
fn endless_work_times_out() {
    check(&[
        ("($f := function() { $f() }; $f())", TIMEOUT),
        ("($a := [1..100000]; $a.$a)", TIMEOUT),
        ("($a := [1..100000]; $a[$ in $a])", TIMEOUT),
        ("($f := function($g) { $f($append(?, $g)) }; $f(1))", TIMEOUT),
        ("$distinct([1..100000])", TIMEOUT),
        ("$d.n ~> $string", r#""3""#),
    ]);
}

#[test]
fn untouched_numbers_keep_their_digits() {
    check(&[
        ("{'id': $d.id, 'price': $d.price}", r#"{"id":9007199254740993,"price":1.50}"#),
        ("$reverse([$d.id, 'id ' & $d.id])", r#"["id 9007199254740993",9007199254740993]"#),
        ("$d.price * 1", "1.5"),
    ]);
}

#[test]
fn untouched_subtrees_are_shared_and_not_copied() {
    let data: Value = DATA.parse().unwrap();
    for source in ["$merge([$d, {'n': $d.n + 1}])", "$sift($d, function($v, $k) { $k != 'n' })"] {
        let (expression, mut evaluator) = (Jsonata::parse(source).unwrap(), Evaluator::default());
        let mut value = data.clone();
        for _ in 0..3 {
            value = evaluator.evaluate(&expression, &[("d".into(), value)], &mut Ambient::new(0, 0)).unwrap().unwrap();
        }
        assert_eq!(value.get("orders").unwrap().address(), data.get("orders").unwrap().address(), "{source}");
    }
}

#[test]
fn a_raised_message_can_be_read() {
    let expression = Jsonata::parse("$error($why.text)").unwrap();
    let bindings = [("why".into(), object! {"text" => "no stock"})];
    let error = Evaluator::default().evaluate(&expression, &bindings, &mut Ambient::new(0, 0)).unwrap_err();
    assert_eq!(error.raised(), Some("no stock"));
    assert_eq!(error.ending(), "threw an error during evaluation. D3137: no stock");
}

#[test]
fn the_shortcut_agrees_with_the_library() {
    let (mut rng, mut evaluator) = (Rng::with_seed(7), Evaluator::default());
    for _ in 0..3000 {
        let depth = rng.usize(1..4);
        let source = random_expression(&mut rng, depth, false);
        // The shortcut knows no assignment.
        let [short, long] = [&source, &format!("($x := 0; {source})")].map(|it| outcome(&mut evaluator, it, 1));
        assert_eq!(short, long, "{source}");
    }
}

fn random_expression(rng: &mut Rng, depth: usize, has_context: bool) -> String {
    const KEYS: [&str; 9] = ["orders", "orders", "n", "none", "grid", "ok", "sku", "qty", "tags"];
    let key = rng.choice(KEYS).unwrap();
    if depth == 0 {
        return match rng.u8(..6) {
            0 => rng.choice(["1", "'A'", "true"]).unwrap().into(),
            1..4 if has_context => key.into(),
            1 => format!("$d.orders.{key}"),
            _ => format!("$d.{key}"),
        };
    }
    let [left, right, each] = [has_context, has_context, true].map(|it| random_expression(rng, depth - 1, it));
    match rng.u8(..9) {
        0 => format!("$d.{key}[{each}]"),
        1 => format!("$d.{key}.({each})"),
        2 => format!("$d.{key}[{}].({each})[0]", rng.u8(..3)),
        3 => format!("($d.orders{{{key}: {each}}})"),
        4 => format!("{{'a': {left}, 'b': {right}}}"),
        5 => format!("({left} ? {right} : 0)"),
        6 => format!("${}({left})", rng.choice(["sum", "count", "exists", "merge"]).unwrap()),
        _ => format!("({left} {} {right})", rng.choice(["+", "/", "=", "!=", "<", "&", "and", "or"]).unwrap()),
    }
}
