//! Fits the chance of winning a match from its score, which `expert` judges rounds by, and prints it:
//!
//! ```sh
//! cargo run --release -p boneyard-agents --example fit_outlook > outlook.txt
//! mv outlook.txt agents/src/expert/weights/
//! ```

use std::error::Error;

use boneyard_agents::{Builtin, fit_outlook};
use boneyard_dominoes::Rules;

const ROUNDS: usize = 500_000;

fn main() -> Result<(), Box<dyn Error>> {
    // Without samples it plays by its policy alone, and so without an outlook.
    let player = Builtin::new("expert:samples=0")?;
    for &rules in Rules::ALL {
        println!("{}", fit_outlook(rules, player.strategy(), ROUNDS));
    }
    Ok(())
}
