//! An agent on a real socket, whose answers a test decides.

use std::sync::{Arc, Mutex};

use boneyard_proto::{
    Listener,
    advice::v1::{
        Advice, AdviseRequest, AdviseResponse,
        advice_service_server::{AdviceService, AdviceServiceServer},
    },
    agent::v1::{
        DecideRequest, DecideResponse, Decision, DescribeRequest, DescribeResponse,
        agent_service_server::{AgentService, AgentServiceServer},
        decision::Answer,
    },
    dominoes::v1::Observation,
};
use tokio::runtime::Runtime;
use tonic::{Request, Response, Status};

/// What the mock does with one observation.
#[derive(Clone, Copy)]
pub enum Reaction {
    Choose(u32),
    AnswerError(&'static str),
    AnswerNothing,
    OmitAnswer,
    FailCall,
    Hang,
}

/// What a mock adviser does with one observation.
#[derive(Clone)]
pub enum Opinion {
    Chances(Vec<f64>),
    Decline(&'static str),
    OmitAnswer,
    FailCall,
    Hang,
}

pub struct MockAgent {
    pub url: String,
    /// Every batch that it has received.
    pub batches: Arc<Mutex<Vec<Vec<Observation>>>>,
    _runtime: Runtime,
}

pub fn description(name: &str) -> DescribeResponse {
    DescribeResponse {
        name: name.into(),
        version: "1".into(),
        rule_sets: vec!["burrinho".into()],
        max_batch: 0,
    }
}

impl MockAgent {
    pub fn start(
        description: DescribeResponse,
        react: impl Fn(&Observation) -> Reaction + Send + Sync + 'static,
    ) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(Listener::bind("127.0.0.1:0")).unwrap();
        let (url, batches) = (format!("http://{}", listener.address()), Arc::default());
        let service = Service { description, react: Box::new(react), batches: Arc::clone(&batches) };
        runtime.spawn(listener.serve(AgentServiceServer::new(service), std::future::pending()));
        Self { url, batches, _runtime: runtime }
    }

    /// One that also gives advice. It plays first moves.
    pub fn advising(
        description: DescribeResponse,
        judge: impl Fn(&Observation) -> Opinion + Send + Sync + 'static,
    ) -> Self {
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(Listener::bind("127.0.0.1:0")).unwrap();
        let (url, batches) = (format!("http://{}", listener.address()), Arc::default());
        let agent =
            Service { description, react: Box::new(|_| Reaction::Choose(0)), batches: Arc::clone(&batches) };
        let adviser =
            AdviceServiceServer::new(Adviser { judge: Box::new(judge), batches: Arc::clone(&batches) });
        runtime.spawn(listener.serve_both(AgentServiceServer::new(agent), adviser, std::future::pending()));
        Self { url, batches, _runtime: runtime }
    }
}

struct Service {
    description: DescribeResponse,
    react: Box<dyn Fn(&Observation) -> Reaction + Send + Sync>,
    batches: Arc<Mutex<Vec<Vec<Observation>>>>,
}

#[tonic::async_trait]
impl AgentService for Service {
    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<DescribeResponse>, Status> {
        Ok(Response::new(self.description.clone()))
    }

    async fn decide(&self, request: Request<DecideRequest>) -> Result<Response<DecideResponse>, Status> {
        let batch = request.get_ref().map(Observation::clone).unwrap();
        self.batches.lock().unwrap().push(batch.clone());
        let mut decisions = Vec::new();
        for observation in &batch {
            let answer = match (self.react)(observation) {
                Reaction::Choose(index) => Some(Answer::MoveIndex(index)),
                Reaction::AnswerError(text) => Some(Answer::Error(text.into())),
                Reaction::AnswerNothing => None,
                Reaction::OmitAnswer => continue,
                Reaction::FailCall => return Err(Status::unknown("the handler threw")),
                Reaction::Hang => std::future::pending().await,
            };
            decisions.push(Decision { answer });
        }
        Ok(Response::new(DecideResponse { decisions }))
    }
}

struct Adviser {
    judge: Box<dyn Fn(&Observation) -> Opinion + Send + Sync>,
    batches: Arc<Mutex<Vec<Vec<Observation>>>>,
}

#[tonic::async_trait]
impl AdviceService for Adviser {
    async fn advise(&self, request: Request<AdviseRequest>) -> Result<Response<AdviseResponse>, Status> {
        let batch = request.into_inner().observations;
        self.batches.lock().unwrap().push(batch.clone());
        let mut advice = Vec::new();
        for observation in &batch {
            advice.push(match (self.judge)(observation) {
                Opinion::Chances(win_chances) => Advice { win_chances, ..Default::default() },
                Opinion::Decline(text) => Advice { error: text.into(), ..Default::default() },
                Opinion::OmitAnswer => continue,
                Opinion::FailCall => return Err(Status::unknown("the handler threw")),
                Opinion::Hang => std::future::pending().await,
            });
        }
        Ok(Response::new(AdviseResponse { advice }))
    }
}
