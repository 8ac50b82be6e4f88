//! The User service's calls.

use boneyard_proto::{
    status::{invalid, shortened},
    user::v1::{self as pb, user_service_server::UserService},
};
use tonic::{Request, Response, Status};

use super::access::caller_of;
use crate::{
    store::file::Store,
    tournament::{
        names::short_name,
        user::{Role, User},
    },
};

type Reply<T> = Result<Response<T>, Status>;

pub(super) struct UserCalls(pub Store);

#[tonic::async_trait]
impl UserService for UserCalls {
    async fn get_caller(&self, request: Request<pb::GetCallerRequest>) -> Reply<pb::GetCallerResponse> {
        let caller = caller_of(&request);
        let user = pb::User {
            name: caller.name.unwrap_or_default(),
            role: wire_role(caller.role).into(),
            create_time: None,
        };
        Ok(Response::new(pb::GetCallerResponse { user: Some(user) }))
    }

    async fn add_user(&self, request: Request<pb::AddUserRequest>) -> Reply<pb::AddUserResponse> {
        let request = request.into_inner();
        let name = short_name(&request.name).map_err(|problem| invalid("name", problem))?;
        let role = Role::ALL.into_iter().find(|&role| wire_role(role) == request.role());
        let (role, token) =
            (role.ok_or_else(|| invalid("role", "a user is a viewer, a player or an admin"))?, new_token());
        self.0.add_user(name, role, &token).await?;
        Ok(Response::new(pb::AddUserResponse { token }))
    }

    async fn list_users(&self, _: Request<pb::ListUsersRequest>) -> Reply<pb::ListUsersResponse> {
        let user = |User { name, role, created }| pb::User {
            name,
            role: wire_role(role).into(),
            create_time: Some(created.into()),
        };
        Ok(Response::new(pb::ListUsersResponse {
            users: self.0.users().await?.into_iter().map(user).collect(),
        }))
    }

    async fn remove_user(&self, request: Request<pb::RemoveUserRequest>) -> Reply<pb::RemoveUserResponse> {
        self.0.set_token(shortened(request.get_ref().name.trim()), None).await?;
        Ok(Response::new(pb::RemoveUserResponse {}))
    }

    async fn replace_token(
        &self,
        request: Request<pb::ReplaceTokenRequest>,
    ) -> Reply<pb::ReplaceTokenResponse> {
        let token = new_token();
        self.0.set_token(shortened(request.get_ref().name.trim()), Some(&token)).await?;
        Ok(Response::new(pb::ReplaceTokenResponse { token }))
    }
}

/// rand's usual generator is a cryptographic one, which the system seeds.
fn new_token() -> String {
    format!("{:032x}{:032x}", rand::random::<u128>(), rand::random::<u128>())
}

fn wire_role(role: Role) -> pb::Role {
    match role {
        Role::Viewer => pb::Role::Viewer,
        Role::Player => pb::Role::Player,
        Role::Admin => pb::Role::Admin,
    }
}
