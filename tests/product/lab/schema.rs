//! The schema and the manual cover every key.

use serde_json::Value;

fn keys(schema: &Value, found: &mut Vec<(String, bool)>) {
    let properties = schema
        .get("properties")
        .and_then(Value::as_object)
        .into_iter()
        .flatten();
    found.extend(properties.map(|(key, about)| (key.clone(), about.get("description").is_some())));
    let members = schema.as_array().into_iter().flatten();
    for inner in schema
        .as_object()
        .into_iter()
        .flat_map(|object| object.values())
        .chain(members)
    {
        keys(inner, found);
    }
}

#[test]
fn every_key_is_described_in_the_schema_and_named_in_the_manual() {
    let mut found = Vec::new();
    keys(&asmgrade::lab::schema(), &mut found);
    assert!(found.len() > 70, "{found:?}");
    let manual = include_str!("../../../docs/authors/labs.md");
    for (key, is_described) in found {
        assert!(is_described, "`{key}` has no description");
        assert!(
            manual.contains(&format!("`{key}`")) || manual.contains(&format!("{key} =")),
            "`{key}` is not in the manual"
        );
    }
}
