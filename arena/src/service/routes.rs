//! All of an arena's services together.

use std::io;

use boneyard_proto::{
    Channel, Listener,
    arena::v1::arena_service_server,
    in_process_routes,
    league::v1::league_service_server::{self, LeagueServiceServer},
    user::v1::user_service_server::{self, UserServiceServer},
};
use tonic::service::Routes;

use super::{
    access::{Access, guarded},
    arena::Arena,
    leagues::calls::LeagueCalls,
    users::UserCalls,
};
use crate::tournament::limits;

const NAMES: [&str; 3] = [
    arena_service_server::SERVICE_NAME,
    league_service_server::SERVICE_NAME,
    user_service_server::SERVICE_NAME,
];

impl Arena {
    /// Serves the Arena, League and User services until `stop` completes.
    #[doc(hidden)]
    pub async fn serve(
        &self,
        listener: Listener,
        access: Access,
        stop: impl Future<Output = ()>,
    ) -> io::Result<()> {
        listener
            .serve_all(self.routes(), &NAMES, |routes| guarded(routes, access, self.store.clone()), stop)
            .await
    }

    /// The same services, for this process alone.
    #[doc(hidden)]
    pub fn channel(&self, access: Access) -> Channel {
        in_process_routes(guarded(self.routes(), access, self.store.clone()))
    }

    fn routes(&self) -> Routes {
        let leagues = LeagueServiceServer::new(LeagueCalls::new(self.clone()))
            .max_decoding_message_size(limits::SUBMISSION_BYTES);
        let users = UserServiceServer::new(UserCalls(self.store.clone()))
            .max_decoding_message_size(limits::REQUEST_BYTES);
        Routes::new(self.broadcasting_service()).add_service(leagues).add_service(users)
    }
}
