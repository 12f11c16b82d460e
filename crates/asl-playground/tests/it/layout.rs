//! The graph's layout.

use asl_playground::layout::{Graph, Rect, Structure};
use serde_json::{Value, json};

fn lay_out(definition: &Value) -> Graph {
    Structure::of(&asl_syntax::check(&definition.to_string(), &Default::default()).outline).lay_out()
}

/// States that lead anywhere in their scope. Each one's name starts with that of the state that it is inside.
fn scope(random: &mut fastrand::Rng, prefix: &str, depth: usize) -> Value {
    let names: Vec<String> = (0..random.usize(1..6)).map(|index| format!("{prefix}{index}/")).collect();
    let states = names.iter().map(|name| {
        let [next, other] = [(); 2].map(|()| &names[random.usize(..names.len())]);
        let state = match random.usize(..if depth == 0 { 3 } else { 5 }) {
            0 => json!({"Type": "Succeed"}),
            1 => json!({"Type": "Task", "Next": next, "Catch": [{"ErrorEquals": ["States.ALL"], "Next": other}]}),
            2 => json!({"Type": "Choice", "Choices": [{"Variable": "$.a", "IsNull": true, "Next": next}], "Default": other}),
            3 => json!({"Type": "Map", "ItemProcessor": scope(random, name, depth - 1), "Next": next}),
            _ => {
                let branches = ["a", "b"].map(|branch| scope(random, &format!("{name}{branch}"), depth - 1));
                json!({"Type": "Parallel", "Branches": branches, "End": true})
            }
        };
        (name.clone(), state)
    });
    json!({"StartAt": names[0], "States": Value::Object(states.collect())})
}

fn contains(outer: Rect, inner: Rect) -> bool {
    outer.x <= inner.x && outer.y <= inner.y && inner.right() <= outer.right() && inner.bottom() <= outer.bottom()
}

fn overlap(a: Rect, b: Rect) -> bool {
    a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom()
}

#[test]
fn a_state_lies_within_those_that_it_is_inside_and_clear_of_all_others() {
    for seed in 0..60 {
        let graph = lay_out(&scope(&mut fastrand::Rng::with_seed(seed), "", 2));
        let whole = Rect { x: 0.0, y: 0.0, width: graph.width, height: graph.height };
        for (index, node) in graph.nodes.iter().enumerate() {
            assert!(contains(whole, node.rect), "seed {seed}: {} is outside", node.name);
            for earlier in &graph.nodes[..index] {
                let is_right = match node.name.starts_with(&earlier.name) {
                    true => contains(earlier.rect, node.rect),
                    false => !overlap(earlier.rect, node.rect),
                };
                assert!(is_right, "seed {seed}: {} and {}", earlier.name, node.name);
            }
        }
    }
}

#[test]
fn a_choices_labelled_ways_run_from_left_to_right() {
    let rule = |number: u8, next: &str| json!({"Variable": "$.n", "NumericEquals": number, "Next": next});
    let end = json!({"Type": "Succeed"});
    let pick = json!({"Type": "Choice", "Choices": [rule(1, "A"), rule(2, "B")], "Default": "C"});
    let graph = lay_out(&json!({"StartAt": "Pick", "States": {"Pick": pick, "A": end, "B": end, "C": end}}));
    let mut labels: Vec<_> = graph.edges.iter().filter_map(|edge| edge.label.as_ref()).collect();
    labels.sort_by(|a, b| a.rect.x.total_cmp(&b.rect.x));
    assert_eq!(labels.iter().map(|label| &*label.text).collect::<Vec<_>>(), ["$.n == 1", "$.n == 2", "Default"]);
}
