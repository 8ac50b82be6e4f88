//! What `agent hint` and `arena review` share: the options that name an adviser, and starting it.

pub mod json;
pub mod text;

use std::{path::PathBuf, slice, time::Duration};

use anyhow::anyhow;
use boneyard_arena::advice::{AdviceError, Adviser};
use boneyard_dominoes::Rules;

use crate::{
    exit::wrong_usage,
    roster::{self, AgentArg, AgentOptions},
    time,
};

const DEFAULT_ADVISER: &str = "expert:samples=2000";
/// It judges a tournament's decisions twenty times as fast, and well enough to find the suspects.
const DEFAULT_ADVISERS_SCREEN: &str = "expert:samples=100";
const LONGEST_ADVICE_TIME: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
#[command(next_help_heading = "Adviser")]
pub struct AdviserOptions {
    /// Who judges the moves: a built-in, a gRPC server to start ("cmd:./bot") or an address
    #[arg(long, value_name = "AGENT", default_value = DEFAULT_ADVISER)]
    adviser: AgentArg,
    /// Give the adviser up once it has answered nothing for this long
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = advice_time)]
    advice_time: Duration,
    #[command(flatten)]
    options: AgentOptions,
}

impl AdviserOptions {
    /// Adds the authorities to trust, and the files that no sandbox may show.
    pub fn with_access(self, tls_ca: Option<PathBuf>, secrets: Vec<PathBuf>) -> Self {
        Self { options: AgentOptions { tls_ca, secrets, ..self.options }, ..self }
    }

    pub async fn open(&self, rules: Rules) -> anyhow::Result<Adviser> {
        self.open_agent(&self.adviser, rules).await
    }

    /// A quicker adviser that mostly agrees with ours, if one is known.
    pub async fn open_screen(&self, rules: Rules) -> anyhow::Result<Option<Adviser>> {
        if self.adviser.what != DEFAULT_ADVISER {
            return Ok(None);
        }
        self.open_agent(&AgentArg::unnamed(DEFAULT_ADVISERS_SCREEN), rules).await.map(Some)
    }

    /// The error as the user is to see it.
    pub fn blame(&self, error: &AdviceError) -> anyhow::Error {
        let adviser = &self.adviser.what;
        match error {
            AdviceError::Unsuited(_) => {
                wrong_usage(format_args!("cannot use the adviser {adviser:?}: {error}"))
            }
            AdviceError::Failed(_) => anyhow!("the adviser {adviser:?} failed: {error}"),
        }
    }

    async fn open_agent(&self, agent: &AgentArg, rules: Rules) -> anyhow::Result<Adviser> {
        let roster = roster::for_command_line(slice::from_ref(agent), &Default::default(), &self.options)?;
        Adviser::open(&roster, &agent.what, rules, self.advice_time).await.map_err(|error| self.blame(&error))
    }
}

fn advice_time(text: &str) -> Result<Duration, String> {
    let time = time::parse(text)?;
    let is_in_range = (Duration::from_millis(1)..=LONGEST_ADVICE_TIME).contains(&time);
    is_in_range.then_some(time).ok_or_else(|| "it must be from 1 ms to 1 hour".to_owned())
}
