//! Taking turns at an agent's address, however it is spelt.

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::{Arc, Weak},
};

use boneyard_proto::Address;
use parking_lot::Mutex;
use url::{Host, Url};

pub(crate) type Turn = tokio::sync::Mutex<()>;

/// One turn for each address, for as long as anyone plays there.
#[derive(Default)]
pub(super) struct Turns(Mutex<HashMap<String, Weak<Turn>>>);

impl Turns {
    pub fn at(&self, address: &Address) -> Arc<Turn> {
        let mut turns = self.0.lock();
        turns.retain(|_, turn| turn.strong_count() > 0);
        let shared = turns.entry(plain_spelling(address).unwrap_or_else(|| address.to_string())).or_default();
        let turn = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&turn);
        turn
    }
}

/// Names are not looked up, since a proxy may serve many agents on one IP address.
fn plain_spelling(address: &Address) -> Option<String> {
    let url = Url::parse(&address.to_string()).ok()?;
    let numeric = |ip: IpAddr| match ip.to_canonical() {
        ip if ip.is_unspecified() || matches!(ip, IpAddr::V6(ip) if ip.is_loopback()) => {
            "127.0.0.1".to_owned()
        }
        ip => ip.to_string(),
    };
    let host = match url.host()? {
        Host::Ipv4(ip) => numeric(ip.into()),
        Host::Ipv6(ip) => numeric(ip.into()),
        Host::Domain("localhost" | "localhost.") => "127.0.0.1".to_owned(),
        Host::Domain(name) => name.trim_end_matches('.').to_owned(),
    };
    Some(format!("{host}:{}", url.port_or_known_default()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spellings_of_an_address_share_a_turn_and_other_addresses_do_not() {
        let groups: [&[&str]; 5] = [
            &[
                "http://127.0.0.1:80",
                "HTTP://LocalHost:080/",
                "https://localhost.:80",
                "http://127.1:80",
                "http://0.0.0.0:80",
                "http://[::1]:80",
                "http://[::ffff:127.0.0.1]:80",
            ],
            &["http://127.0.0.1:81"],
            &["http://127.0.0.2:80"],
            &["https://ann.example.org:443", "https://Ann.Example.org.:443/"],
            &["http://[2001:db8::a]:1", "http://[2001:DB8:0:0:0:0:0:A]:1"],
        ];
        let (turns, mut taken) = (Turns::default(), Vec::new());
        for (group, spellings) in groups.into_iter().enumerate() {
            taken.extend(spellings.iter().map(|text| (group, text, turns.at(&text.parse().unwrap()))));
        }
        for (group, text, turn) in &taken {
            for (other_group, other_text, other_turn) in &taken {
                assert_eq!(Arc::ptr_eq(turn, other_turn), group == other_group, "{text} and {other_text}");
            }
        }
    }
}
