//! Learns the weights that `expert` plays a rule set out with, and prints them:
//!
//! ```sh
//! cargo run --release -p boneyard-agents --example learn_policy block > block.txt
//! mv block.txt agents/src/expert/weights/
//! ```

use std::{env, error::Error};

const ROUNDS: u64 = 2_000_000;

fn main() -> Result<(), Box<dyn Error>> {
    let rules = env::args().nth(1).ok_or("usage: learn_policy RULES [ROUNDS]")?.parse()?;
    let rounds = env::args().nth(2).map_or(Ok(ROUNDS), |text| text.parse())?;
    print!("{}", boneyard_agents::learn_policy(rules, rounds));
    Ok(())
}
