//! The manifest for each other Bevy must offer what the root's does.

use toml::{Table, Value};

use crate::support::in_repository;

fn manifest(path: &str) -> Table {
    std::fs::read_to_string(in_repository(path)).unwrap().parse().unwrap()
}

/// `value` without what is meant to differ: where sources lie, and which of Bevy's crates is meant.
fn common_part(name: &str, value: &Value) -> Value {
    let goes_with_bevy = name.starts_with("bevy") || name == "naga";
    let differs =
        |key: &str| key == "path" || matches!(key, "version" | "package") && goes_with_bevy;
    match value {
        Value::Table(table) => {
            let kept = table.iter().filter(|(key, _)| !differs(key));
            Value::Table(kept.map(|(key, value)| (key.clone(), common_part(key, value))).collect())
        }
        Value::Array(items) => {
            items.iter().map(|item| common_part(name, item)).collect::<Vec<_>>().into()
        }
        other => other.clone(),
    }
}

#[test]
fn the_manifest_for_bevy_0_20_is_in_step() {
    let [root, other] = ["Cargo.toml", "compat/bevy_0_20/Cargo.toml"].map(manifest);
    for section in ["features", "dependencies", "dev-dependencies", "target", "profile", "lints"] {
        let part = |manifest: &Table| manifest.get(section).map(|it| common_part(section, it));
        assert_eq!(part(&other), part(&root), "[{section}]");
    }
    assert_eq!(other["package"]["version"], root["package"]["version"]);
    let examples = |manifest: &Table| common_part("example", &manifest["example"]);
    for example in examples(&root).as_array().unwrap() {
        assert!(examples(&other).as_array().unwrap().contains(example), "{example} is missing");
    }
}
