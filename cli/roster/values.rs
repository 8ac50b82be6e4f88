//! The values of a tournament file, each with a message for the usual mistakes.

use std::{collections::BTreeMap, path::PathBuf, time::Duration};

use boneyard_arena::check;
use serde::{Deserialize, Deserializer, de::Error};

use super::options;
use crate::time;

pub fn name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let name = Some(String::deserialize(deserializer)?).filter(|name| !name.trim().is_empty());
    name.map(Some).ok_or_else(|| D::Error::custom("the name is empty; write one, or leave this line out"))
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Texts {
    One(String),
    Many(Vec<String>),
}

pub fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    match Texts::deserialize(deserializer) {
        Ok(Texts::One(name)) => Ok(Vec::from_iter(Some(name).filter(|name| !name.is_empty()))),
        Ok(Texts::Many(names)) => Ok(names),
        Err(_) => Err(D::Error::custom("write a name in quotes, or a list of them")),
    }
}

pub fn agent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    const EXPECTED: &str = "an agent is one text, such as \"stdio:python3 bot.py\", or a list of addresses";
    match Texts::deserialize(deserializer) {
        Ok(Texts::One(text)) => Ok(text.trim().to_owned()),
        Ok(Texts::Many(list)) if !list.is_empty() && list.iter().all(|text| text.contains("://")) => {
            Ok(list.join(","))
        }
        _ => Err(D::Error::custom(EXPECTED)),
    }
}

pub fn replicas<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u8>, D::Error> {
    let count = u8::deserialize(deserializer).ok().filter(|count| (1..=64).contains(count));
    count.map(Some).ok_or_else(|| D::Error::custom("replicas is a whole number from 1 to 64"))
}

pub fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let advice =
        |_| D::Error::custom("write a time in quotes and with its unit, such as \"250ms\" or \"8h\"");
    time::parse(&String::deserialize(deserializer).map_err(advice)?).map(Some).map_err(D::Error::custom)
}

/// TOML's integers end at 63 bits, so a longer seed is written in quotes.
pub fn seed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a seed is a whole number, which may be in quotes")]
    enum Seed {
        Number(u64),
        Text(String),
    }
    Ok(Some(match Seed::deserialize(deserializer)? {
        Seed::Number(number) => number.to_string(),
        Seed::Text(text) => text,
    }))
}

pub fn move_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    check::move_time(duration(deserializer)?).map(Some).map_err(D::Error::custom)
}

pub fn memory<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let advice = |_| D::Error::custom("write a size in quotes and with its unit, such as \"512MiB\"");
    options::memory(&String::deserialize(deserializer).map_err(advice)?).map(Some).map_err(D::Error::custom)
}

pub fn paths<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<PathBuf>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "share is a list of paths, such as [\"/opt/python\"]")]
    enum Paths {
        One(PathBuf),
        Many(Vec<PathBuf>),
    }
    Ok(match Paths::deserialize(deserializer)? {
        Paths::One(path) => vec![path],
        Paths::Many(paths) => paths,
    })
}

/// A whole number needs no quotes. Any other value would have several spellings.
pub fn variables<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "write the variable's value in quotes")]
    enum Value {
        Number(i64),
        Text(String),
    }
    let variable = |(name, value): (String, Value)| {
        let value = match value {
            Value::Number(number) => number.to_string(),
            Value::Text(text) => text,
        };
        if name.is_empty() || name.starts_with('-') || name.contains(['=', '\0']) || value.contains('\0') {
            return Err(D::Error::custom(format_args!(
                "{name:?} with this value cannot be an environment variable"
            )));
        }
        Ok((name, value))
    };
    BTreeMap::deserialize(deserializer)?.into_iter().map(variable).collect()
}
