//! Naming the rule sets to a person.

use boneyard_dominoes::Rules;

/// The help of a `--rules` flag. `default` is for one whose default clap does not know.
pub fn help(lead: &str, default: Option<&str>) -> String {
    let default = default.map(|default| format!(" [default: {default}]")).unwrap_or_default();
    format!("{lead}: {}. Options follow a colon, as in block:hand=5,target=150{default}", any_of(|_| true))
}

/// Those that pass `test`, such as `block, draw or partners`.
pub fn any_of(test: impl Fn(&Rules) -> bool) -> String {
    let names: Vec<&str> = Rules::ALL.iter().filter(|rules| test(rules)).map(Rules::name).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}
