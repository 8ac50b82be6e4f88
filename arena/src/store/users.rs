//! Users in the store, which sees only the hashes of their tokens.

use std::time::SystemTime;

use rusqlite::{OptionalExtension, Row};
use sha2::{Digest, Sha256};
use tonic::Status;

use super::{
    columns::time_at,
    error::StoreError::{self, Refused},
    file::Store,
    runs::millis,
};
use crate::tournament::{
    limits,
    user::{Role, User},
};

impl Store {
    pub(crate) async fn user_with(&self, token: &[u8]) -> Result<Option<User>, StoreError> {
        let (select, hash) = ("SELECT * FROM users WHERE token_hash = ?", hash_of(token));
        self.read(move |connection, _| {
            Ok(connection.prepare_cached(select)?.query_row([hash], user).optional()?)
        })
        .await
    }

    pub(crate) async fn users(&self) -> Result<Vec<User>, StoreError> {
        let select = "SELECT * FROM users ORDER BY name";
        self.read(|connection, _| {
            Ok(connection.prepare(select)?.query_map([], user)?.collect::<Result<_, _>>()?)
        })
        .await
    }

    pub(crate) async fn add_user(&self, name: String, role: Role, token: &str) -> Result<(), StoreError> {
        let hash = hash_of(token.as_bytes());
        self.change(move |transaction| {
            if transaction.query_row("SELECT count(*) FROM users", [], |row| row.get::<_, usize>(0))? >= limits::USERS {
                return Err(Refused(Status::resource_exhausted(format!("a store has at most {} users", limits::USERS))));
            }
            let insert = "INSERT INTO users (name, role, token_hash, created_ms) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING";
            match transaction.execute(insert, (&name, role.name(), hash, millis(SystemTime::now())))? {
                0 => Err(Refused(Status::already_exists(format!("there is a user named {name:?} already; `boneyard user token` gives them a new token")))),
                _ => Ok(()),
            }
        })
        .await
    }

    /// Without a token, it removes the user.
    pub(crate) async fn set_token(&self, name: String, token: Option<&str>) -> Result<(), StoreError> {
        let hash = token.map(|token| hash_of(token.as_bytes()));
        self.change(move |transaction| {
            let changed = match hash {
                Some(hash) => {
                    transaction.execute("UPDATE users SET token_hash = ? WHERE name = ?", (hash, &name))?
                }
                None => transaction.execute("DELETE FROM users WHERE name = ?", [&name])?,
            };
            if changed == 0 {
                Err(Refused(Status::not_found(format!("there is no user named {name:?}"))))
            } else {
                Ok(())
            }
        })
        .await
    }
}

fn hash_of(token: &[u8]) -> [u8; 32] {
    Sha256::digest(token).into()
}

fn user(row: &Row) -> rusqlite::Result<User> {
    Ok(User { name: row.get("name")?, role: row.get("role")?, created: time_at(row.get("created_ms")?) })
}
