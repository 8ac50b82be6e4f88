//! An agent as a caller enters it.

use std::time::Duration;

use boneyard_proto::{arena::v1 as pb, std_duration};

use super::{entrant::Member, limits};

pub(crate) struct Entry {
    pub agent: String,
    /// Empty if that is left to the arena.
    pub name: String,
    /// Its own time limit.
    pub move_time: Option<Duration>,
    /// Only a league gives one.
    pub member: Option<Member>,
}

impl TryFrom<pb::Entry> for Entry {
    /// The field, and what is wrong with it.
    type Error = (&'static str, String);

    fn try_from(pb::Entry { agent, name, move_time }: pb::Entry) -> Result<Self, Self::Error> {
        if agent.len() > limits::AGENT_BYTES {
            return Err((
                "agent",
                format!("an agent must be written in at most {} bytes", limits::AGENT_BYTES),
            ));
        }
        let checked = |wire| {
            let time = std_duration(wire).filter(|time| limits::MOVE_TIME.contains(time));
            let time = time.ok_or(("move_time", "the move time must be from 1 ms to 1 hour".to_owned()))?;
            Ok(Duration::from_millis(time.as_millis() as u64))
        };
        Ok(Self { agent, name, move_time: move_time.map(checked).transpose()?, member: None })
    }
}
