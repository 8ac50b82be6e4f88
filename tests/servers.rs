//! What every server does, and the Agent service as a stranger's program sees it.

use boneyard_proto::{
    agent::v1::{DecideRequest, DescribeRequest, agent_service_client::AgentServiceClient, decision::Answer},
    dominoes::v1::Observation,
};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tonic_reflection::pb::v1::{
    ServerReflectionRequest, server_reflection_client::ServerReflectionClient,
    server_reflection_request::MessageRequest, server_reflection_response::MessageResponse,
};

use crate::{
    rule_sets::HOME_GAMES,
    scratch::{Scratch, Server},
};

async fn reflect(server: &Server, request: MessageRequest) -> MessageResponse {
    let request = ServerReflectionRequest { host: String::new(), message_request: Some(request) };
    let mut client = ServerReflectionClient::new(server.channel().await);
    let mut answers = client.server_reflection_info(tokio_stream::once(request)).await.unwrap().into_inner();
    answers.message().await.unwrap().unwrap().message_response.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn every_server_offers_health_and_reflection_and_stops_cleanly_on_sigterm() {
    let scratch = Scratch::new();
    let of_an_arena = [
        "boneyard.arena.v1.ArenaService",
        "boneyard.league.v1.LeagueService",
        "boneyard.user.v1.UserService",
    ];
    for (command, services) in [
        ("agent serve h1", &["boneyard.agent.v1.AgentService", "boneyard.advice.v1.AdviceService"][..]),
        ("arena serve", &of_an_arena),
        ("pegs serve", &["boneyard.solver.v1.SolverService"]),
    ] {
        let server = scratch.serve(command);
        let mut health = HealthClient::new(server.channel().await);
        for &name in [""].iter().chain(services) {
            let answer = health.check(HealthCheckRequest { service: name.into() }).await.unwrap();
            assert_eq!(answer.get_ref().status(), ServingStatus::Serving);
        }

        let MessageResponse::ListServicesResponse(list) =
            reflect(&server, MessageRequest::ListServices(String::new())).await
        else {
            panic!("{command} lists no services");
        };
        let names: Vec<&str> = list.service.iter().map(|listed| listed.name.as_str()).collect();
        assert_eq!(names, [services, &["grpc.health.v1.Health"]].concat());
        for name in names {
            let answer = reflect(&server, MessageRequest::FileContainingSymbol(name.into())).await;
            assert!(matches!(answer, MessageResponse::FileDescriptorResponse(_)), "{name}");
        }

        // A stream that never ends must not hold the server up.
        let _watching = health.watch(HealthCheckRequest::default()).await.unwrap();
        assert_eq!(server.process.stop("TERM").code, Some(0));
    }
}

#[tokio::test]
async fn every_listed_agent_serves_and_answers_a_bad_observation_with_its_own_error() {
    let scratch = Scratch::new();
    let game = boneyard_dominoes::Match::new(Default::default(), [0; 32].into());
    let good = Observation::from(&game.observe(Default::default()).unwrap());
    let mut batch = DecideRequest::default();
    batch.push(&Observation { hand: vec![77], ..good.clone() });
    batch.push(&good);

    let listed = scratch.json("agent list");
    let names: Vec<&str> =
        listed.as_array().unwrap().iter().map(|agent| agent["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["h1", "h2", "knn", "first", "random", "heavy", "blocker", "knn-plus", "expert"]);
    for name in names {
        let server = scratch.serve(&format!("agent serve {name}"));
        let mut agent = AgentServiceClient::new(server.channel().await);
        let description = agent.describe(DescribeRequest {}).await.unwrap().into_inner();
        assert_eq!(description.name, name);
        let mut rule_sets = [&["burrinho", "block", "draw", "partners"][..], &HOME_GAMES].concat();
        rule_sets.retain(|&rules| name != "knn" || !["fives", "cuban"].contains(&rules));
        assert_eq!(description.rule_sets, rule_sets);

        let decisions = agent.decide(batch.clone()).await.unwrap().into_inner().decisions;
        let answers: Vec<Answer> = decisions.into_iter().filter_map(|decision| decision.answer).collect();
        let [Answer::Error(error), Answer::MoveIndex(index)] = answers.as_slice() else {
            panic!("{answers:?}")
        };
        assert!(error.contains("hand: 77 is not a tile") && (*index as usize) < good.move_tiles.len());
    }
}
