//! Who is calling, and what is theirs.

use std::time::SystemTime;

/// Each may do all that the ones before it may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Viewer,
    Player,
    Admin,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Viewer, Self::Player, Self::Admin];

    /// Its name in the store.
    pub fn name(self) -> &'static str {
        match self {
            Self::Viewer => "viewer",
            Self::Player => "player",
            Self::Admin => "admin",
        }
    }
}

pub(crate) struct User {
    pub name: String,
    pub role: Role,
    pub created: SystemTime,
}

#[derive(Clone, Debug)]
pub(crate) struct Caller {
    /// `None` for one who is no user.
    pub name: Option<String>,
    pub role: Role,
}

impl Caller {
    /// Whoever has the store itself, or the server's own token.
    pub const OPERATOR: Self = Self { name: None, role: Role::Admin };
    pub const PUBLIC: Self = Self { name: None, role: Role::Viewer };

    pub fn is_admin(&self) -> bool {
        self.role == Role::Admin
    }

    /// Whether they may see and do what only this owner may.
    pub fn acts_for(&self, owner: Option<&str>) -> bool {
        let is_owner =
            self.name.as_deref().zip(owner).is_some_and(|(name, owner)| name.eq_ignore_ascii_case(owner));
        self.is_admin() || is_owner && self.role == Role::Player
    }
}
