//! `boneyard user`.

use std::io;

use boneyard_proto::user::v1::{self as pb, user_service_client::UserServiceClient};
use clap::{Subcommand, ValueEnum};
use serde_json::json;

use crate::{
    arena::{Client, Location},
    exit::Outcome,
    output::{self, plain},
    time,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// Print JSON instead of text
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    #[command(flatten)]
    location: Location,
}

#[derive(Subcommand)]
enum Command {
    /// Make a user, and print their token
    Add {
        name: String,
        /// What they may do
        #[arg(long, ignore_case = true)]
        role: Role,
    },
    /// List the users
    List,
    /// Void a user's token; their entries and games stay
    Remove { name: String },
    /// Void a user's token, and print a new one
    Token { name: String },
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    /// Reads tables and replays
    Viewer,
    /// Also submits, reads their own bots' logs, and plays games
    Player,
    /// Does everything
    Admin,
}

pub async fn run(Args { command, json, location }: Args) -> anyhow::Result<Outcome> {
    location.note_unused_token();
    let client = match command {
        Command::Add { .. } => Client::for_writing(&location).await?,
        Command::List if location.missing_store()?.is_some() => return list(&[], json),
        _ => Client::for_reading(&location).await?,
    };
    let mut rpc = UserServiceClient::new(client.channel());
    let (name, token) = match command {
        Command::Add { name, role } => {
            let role = [pb::Role::Viewer, pb::Role::Player, pb::Role::Admin][role as usize].into();
            (name.clone(), rpc.add_user(pb::AddUserRequest { name, role }).await?.into_inner().token)
        }
        Command::Token { name } => {
            (name.clone(), rpc.replace_token(pb::ReplaceTokenRequest { name }).await?.into_inner().token)
        }
        Command::Remove { name } => {
            rpc.remove_user(pb::RemoveUserRequest { name: name.clone() }).await?;
            output::confirm(json, &json!({"name": name}), &format!("Removed the user {}.", plain(&name)))?;
            return Ok(Outcome::Answered);
        }
        Command::List => {
            return list(&rpc.list_users(pb::ListUsersRequest {}).await?.into_inner().users, json);
        }
    };
    if json {
        output::write_json(io::stdout(), &json!({"name": name.trim(), "token": token}))?;
    } else {
        output::print(&[plain(&token)])?;
    }
    Ok(Outcome::Answered)
}

fn list(users: &[pb::User], json: bool) -> anyhow::Result<Outcome> {
    let role = |user: &pb::User| output::word_for(user.role().as_str_name());
    if json {
        let user = |user: &pb::User| json!({"name": user.name, "role": role(user), "create_time": time::moment(user.create_time)});
        output::write_json(io::stdout(), &users.iter().map(user).collect::<Vec<_>>())?;
    } else {
        let row = |user: &pb::User| {
            vec![plain(&user.name), role(user), time::moment(user.create_time).unwrap_or_default()]
        };
        output::print(&[output::table(["user", "role", "added"], [], users.iter().map(row))])?;
    }
    Ok(Outcome::Answered)
}
