//! JSONPath in AWS's dialect.

use asl_query::{Miss, Path};
use asl_value::Value;
use fastrand::Rng;

const SHOP: &str = r#"{"name": "north", "ship-to": {"zip code": "123"}, "limit": 2,
    "items": [{"id": 1, "tag": "a", "hot": false}, {"id": 2, "tag": null}, {"id": 3, "parts": [{"id": 4}]}]}"#;

fn select(path: &str) -> String {
    let path = match Path::parse(path) {
        Ok(path) => path,
        Err(error) => return format!("{} at {}", error.message, error.offset),
    };
    match path.select(&SHOP.parse().unwrap()) {
        Ok(value) => value.to_json(),
        Err(Miss::RanOut { position, node }) => path.describe(position, &node),
        Err(Miss::TooCostly) => "too costly".into(),
    }
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (path, expected) in cases {
        assert_eq!(select(path), *expected, "{path}");
    }
}

#[test]
fn a_definite_path_gives_the_node_itself() {
    check(&[
        ("$.name", r#""north""#),
        ("$.ship-to['zip code']", r#""123""#),
        (r#"$.["ship-to"].['zip code']"#, r#""123""#),
        ("$.items[1].id", "2"),
        ("$.items[-1].id", "3"),
        ("$['name', 'limit', 'none']", r#"{"name":"north","limit":2}"#),
    ]);
}

#[test]
fn any_other_path_gives_an_array_even_of_one_or_none() {
    check(&[
        ("$.items[*].tag", r#"["a",null]"#),
        ("$.items[0,2].id", "[1,3]"),
        ("$.items[1:].id", "[2,3]"),
        ("$.items[:-2].id", "[1]"),
        ("$.ship-to.*", r#"["123"]"#),
        ("$..id", "[1,2,3,4]"),
        ("$.missing.deeper[*]", "[]"),
    ]);
}

#[test]
fn filters_compare_and_combine() {
    check(&[
        ("$.items[?(@.id > 1 && @.id != 3)].id", "[2]"),
        ("$.items[?(@.id == 1 || @.id >= $.limit)].id", "[1,2,3]"),
        ("$.items[?(@.hot)].id", "[1]"),
        ("$.items[?(!@.tag)].id", "[3]"),
        ("$.items[?(@.tag != 'a')].id", "[2,3]"),
        ("$.items[?(@.id in [1, 3])].id", "[1,3]"),
        ("$.items[?(@.id nin [1, 3])].id", "[2]"),
        ("$.items[?(@.tag =~ /A/i)].id", "[1]"),
        ("$.items[?(@.parts size 1)].id", "[3]"),
        ("$..[?(@.id > 2)].id", "[3,4]"),
        ("$[?(@.limit == 2)].name", r#"["north"]"#),
    ]);
}

#[test]
fn a_miss_is_described_in_jayways_words() {
    check(&[
        ("$.nope", "No results for path: $['nope']"),
        ("$.nope.more", "Missing property in path $['nope']"),
        ("$.items[9]", "No results for path: $['items'][9]"),
        ("$.items.length()", "Property ['length()'] not found in path $['items']"),
        ("$.limit[0]", "Filter: [0] can only be applied to arrays. Current context is: 2"),
    ]);
}

#[test]
fn a_syntax_error_points_at_its_character() {
    check(&[
        ("name", "expected `$`, but found `n` at 0"),
        ("$.a.", "expected a key after the dot, but the text ends at 4"),
        ("$.a b", "expected nothing more, but found a space at 3"),
        ("$.a[0", "expected `]`, but the text ends at 5"),
        ("$['a]", "this quote is never closed at 2"),
    ]);
}

#[test]
fn putting_makes_missing_objects_and_refuses_other_types() {
    let put = |path: &str, document: &str| {
        let path = Path::parse(path).unwrap();
        path.put(&document.parse().unwrap(), 0.into())
            .map_or_else(|conflict| path.describe_conflict(&conflict), |value| value.to_json())
    };
    assert_eq!(put("$.a.b", r#"{"z":1}"#), r#"{"z":1,"a":{"b":0}}"#);
    assert_eq!(put("$.a[1]", r#"{"a":[5,6],"z":1}"#), r#"{"a":[5,0],"z":1}"#);
    assert_eq!(put("$.x", r#""foo""#), r#"Unable to apply ReferencePath $.x to input "foo""#);
    assert_eq!(put("$.x", "[1]"), r#"Unable to apply step "x" to input [1]"#);
}

#[test]
fn a_runaway_path_is_cut_short() {
    let deep: Value = format!("{}{}", "[".repeat(100), "]".repeat(100)).parse().unwrap();
    assert_eq!(Path::parse(&format!("${}", "..*".repeat(8))).unwrap().select(&deep), Err(Miss::TooCostly));
    assert!(Path::parse(&format!("$[?{}", "(".repeat(100_000))).is_err());
}

#[test]
fn any_text_parses_or_is_refused_and_matches_are_where_they_are_said_to_be() {
    let pieces = [
        ".", "..", "*", "[", "]", "[*]", "[0]", "[1:]", ".items", ".id", "id", "'", "[?(@", ")]", "(", "==", ">", "1",
        "é", "\\", " ", "&&", "@",
    ];
    let (shop, mut rng, mut parsed): (Value, _, _) = (SHOP.parse().unwrap(), Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let text: String = ["$"].into_iter().chain((0..rng.u8(..7)).map(|_| rng.choice(pieces).unwrap())).collect();
        let Ok(path) = Path::parse(&text) else { continue };
        let located: Vec<Value> =
            path.locate(&shop).iter().map(|location| shop.at(location).unwrap().clone()).collect();
        match path.select(&shop) {
            Ok(node) if path.is_reference() => assert_eq!(located, [node], "{text}"),
            Ok(matches) => assert_eq!(Value::from(located), matches, "{text}"),
            Err(_) => assert!(located.is_empty(), "{text}"),
        }
        parsed += 1;
    }
    assert!(parsed > 2000);
}
