//! The notation `name:key=value,key=value`, which rule sets and built-in agents share.

use std::ops::RangeInclusive;

/// A name and its options. Take the options that apply, then [`finish`](Self::finish).
#[derive(Debug)]
pub struct Spec<'a> {
    name: String,
    options: Vec<(String, &'a str)>,
    known: Vec<&'static str>,
}

/// More than any name takes. It keeps the search for repeated keys quick.
const MAX_OPTIONS: usize = 16;

impl<'a> Spec<'a> {
    /// Splits the text. Names and keys may have any letter case, and spaces around them.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let (name, rest) = text.split_once(':').unwrap_or((text, ""));
        let name = name.trim().to_lowercase();
        let mut options: Vec<(String, &str)> = Vec::new();
        for option in rest.split(',').filter(|option| !option.trim().is_empty()) {
            let Some((key, value)) = option.split_once('=') else {
                return Err(format!("the option {option:?} of {name:?} has no value; write KEY=VALUE"));
            };
            let key = key.trim().to_lowercase();
            if options.iter().any(|(earlier, _)| *earlier == key) {
                return Err(format!("the option {key:?} of {name:?} is given twice"));
            }
            if options.len() == MAX_OPTIONS {
                return Err(format!("{name:?} is given more than {MAX_OPTIONS} options"));
            }
            options.push((key, value.trim()));
        }
        Ok(Self { name, options, known: Vec::new() })
    }

    /// The part before the colon, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Takes an option as text.
    pub fn text(&mut self, key: &'static str) -> Option<&'a str> {
        self.known.push(key);
        let position = self.options.iter().position(|(given, _)| given == key)?;
        Some(self.options.remove(position).1)
    }

    /// Takes an option as a whole number within `range`.
    pub fn number(&mut self, key: &'static str, range: RangeInclusive<u32>) -> Result<Option<u32>, String> {
        let Some(text) = self.text(key) else {
            return Ok(None);
        };
        match text.parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(format!(
                "the option {key} of {} must be a whole number from {} to {}, not {text:?}",
                self.name,
                range.start(),
                range.end()
            )),
        }
    }

    /// Refuses any option that was not taken.
    pub fn finish(self) -> Result<(), String> {
        let Some((key, _)) = self.options.first() else {
            return Ok(());
        };
        Err(match self.known.as_slice() {
            [] => format!("{} takes no options, but was given {key:?}", self.name),
            known => format!("{} has no option {key:?}; its options are {}", self.name, known.join(", ")),
        })
    }
}
