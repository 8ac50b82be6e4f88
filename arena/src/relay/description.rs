//! Who a `stdio:` program is, from its first line and its command.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use boneyard_dominoes::Rules;
use boneyard_proto::agent::v1::DescribeResponse;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::answers::quoted;

/// A larger file is data, or would take long to read.
const HASHED_BYTES: u64 = 16 << 20;

/// A `DescribeResponse`, under either spelling that protobuf's JSON allows.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Said {
    name: Option<String>,
    version: Option<String>,
    #[serde(alias = "ruleSets")]
    rule_sets: Option<Vec<String>>,
    #[serde(default, alias = "maxBatch")]
    max_batch: u32,
}

/// What it leaves unsaid is as for `ready`: it plays every rule set, and its name and version come from its script.
pub(super) fn read<'a>(
    line: &str,
    command: impl Iterator<Item = &'a OsString>,
) -> Result<DescribeResponse, String> {
    let line = line.trim_start_matches('\u{feff}').trim();
    let said: Said = match line {
        _ if line.eq_ignore_ascii_case("ready") => Said::default(),
        _ if line.starts_with('{') => serde_json::from_str(line).map_err(|error| {
            format!("its first line, {}, is not a DescribeResponse as JSON: {error}", quoted(line))
        })?,
        _ if line.starts_with("listening on ") => {
            return Err("it serves gRPC, so enter it as \"cmd:COMMAND\"".to_owned());
        }
        _ => {
            return Err(format!(
                "its first line is {}, not `ready`; print that first, and anything else to standard error, as \
                 print(..., file=sys.stderr) does in Python",
                quoted(line)
            ));
        }
    };
    let script = &script_of(&command.map(Path::new).collect::<Vec<_>>());
    Ok(DescribeResponse {
        name: said.name.unwrap_or_else(|| name_of(script)),
        version: said.version.or_else(|| hash_of(script)).unwrap_or_default(),
        rule_sets: said
            .rule_sets
            .unwrap_or_else(|| Rules::ALL.iter().map(|rules| rules.name().to_owned()).collect()),
        max_batch: said.max_batch,
    })
}

/// The first word that names a file, or a Java class. A program in a `bin` is likely an interpreter, so it comes last.
fn script_of(words: &[&Path]) -> PathBuf {
    let program = words.first().copied().unwrap_or(Path::new(""));
    let is_installed = program.parent().is_some_and(|folder| folder.ends_with("bin"));
    let candidates = words.iter().skip(is_installed.into());
    let mut files = candidates.flat_map(|word| [word.to_path_buf(), word.with_extension("class")]);
    files.find(|file| file.is_file()).unwrap_or_else(|| program.to_owned())
}

/// A path from here keeps its folders, which tell `ann/bot.py` from `bob/bot.py`.
fn name_of(script: &Path) -> String {
    let path = if script.is_absolute() { script.file_name().map_or(script, Path::new) } else { script };
    path.strip_prefix(".").unwrap_or(path).with_extension("").to_string_lossy().into_owned()
}

fn hash_of(script: &Path) -> Option<String> {
    script.metadata().ok().filter(|file| file.is_file() && file.len() <= HASHED_BYTES)?;
    Some(Sha256::digest(fs::read(script).ok()?)[..4].iter().map(|byte| format!("{byte:02x}")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(line: &str) -> Result<DescribeResponse, String> {
        read(line, ["python3", "-u", "./src/lib.rs"].map(OsString::from).iter())
    }

    #[test]
    fn ready_claims_every_rule_set_under_the_scripts_name() {
        let plain = described("ready").unwrap();
        assert_eq!(
            (&*plain.name, plain.version.len(), plain.rule_sets.len()),
            ("src/lib", 8, Rules::ALL.len())
        );
        for line in ["\u{feff}ready\r\n", " READY ", "{}"] {
            assert_eq!(described(line).as_ref(), Ok(&plain));
        }
    }

    #[test]
    fn the_script_is_the_program_unless_that_is_an_interpreter() {
        for (words, script) in [
            (&["./src/lib.rs", "Cargo.toml"][..], "./src/lib.rs"),
            (&["/bin/sh", "-e", "src/lib.rs", "Cargo.toml"], "src/lib.rs"),
            (&["/bin/sh", "-c", "true"], "/bin/sh"),
        ] {
            assert_eq!(script_of(&words.iter().map(Path::new).collect::<Vec<_>>()), Path::new(script));
        }
    }

    #[test]
    fn a_description_is_read_in_either_spelling_and_a_misspelling_is_named() {
        let expected = DescribeResponse {
            name: "a".into(),
            version: "2".into(),
            rule_sets: vec!["block".into()],
            max_batch: 3,
        };
        for keys in [r#""rule_sets": ["block"], "max_batch": 3"#, r#""ruleSets": ["block"], "maxBatch": 3"#] {
            assert_eq!(
                described(&format!(r#"{{"name": "a", "version": "2", {keys}}}"#)).as_ref(),
                Ok(&expected)
            );
        }
        assert!(described(r#"{"rules": []}"#).unwrap_err().contains("unknown field `rules`"));
    }
}
