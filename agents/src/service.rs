//! The Agent and Advice services, around any strategy.

use std::{
    borrow::Borrow,
    sync::Arc,
    time::{Duration, Instant},
};

use boneyard_dominoes::{Observation, ObservationReader, Rules, WireError};
use boneyard_proto::{
    advice::v1::{
        Advice, AdviseRequest, AdviseResponse,
        advice_service_server::{AdviceService, AdviceServiceServer},
    },
    agent::v1::{
        DecideRequest, DecideResponse, Decision, DescribeRequest, DescribeResponse,
        agent_service_server::{AgentService, AgentServiceServer},
        decision::Answer,
    },
    status::invalid,
};
use tonic::{Request, Response, Status};

use crate::{Builtin, Strategy};

/// A strategy with a name and a version, ready to be served.
#[derive(Clone)]
pub struct Agent {
    description: DescribeResponse,
    strategy: Arc<dyn Strategy>,
}

impl Agent {
    /// An agent that claims the rule sets that its strategy [plays](Strategy::plays). It warms the strategy up.
    pub fn new(name: &str, version: &str, strategy: Arc<dyn Strategy>) -> Self {
        strategy.warm_up();
        let description = DescribeResponse {
            name: name.to_owned(),
            version: match strategy.fingerprint() {
                Some(fingerprint) => format!("{version}+{fingerprint}"),
                None => version.to_owned(),
            },
            rule_sets: Rules::ALL
                .iter()
                .filter(|rules| strategy.plays(rules))
                .map(|rules| rules.name().to_owned())
                .collect(),
            max_batch: strategy.max_batch(),
        };
        Self { description, strategy }
    }

    /// The gRPC service, for [`Listener::serve`](boneyard_proto::Listener::serve) or
    /// [`in_process`](boneyard_proto::in_process).
    pub fn service(&self) -> AgentServiceServer<Self> {
        AgentServiceServer::new(self.clone())
    }

    /// The Advice service, for [`Listener::serve_both`](boneyard_proto::Listener::serve_both). It refuses every call
    /// unless the strategy has an [adviser](Strategy::adviser).
    pub fn advice_service(&self) -> AdviceServiceServer<Self> {
        AdviceServiceServer::new(self.clone())
    }
}

impl From<Builtin> for Agent {
    fn from(builtin: Builtin) -> Self {
        // Replicas may keep their data in different places, and the version has its hash.
        let is_path = |option: &str| {
            option.split('=').next().is_some_and(|key| key.trim().eq_ignore_ascii_case("data"))
        };
        let (name, options) = builtin.text.split_once(':').unwrap_or((&builtin.text, ""));
        let options: Vec<&str> = options.split(',').filter(|option| !is_path(option)).collect();
        let name = format!("{name}:{}", options.join(","));
        Self::new(name.trim_end_matches([':', ',']), env!("CARGO_PKG_VERSION"), builtin.strategy)
    }
}

#[tonic::async_trait]
impl AgentService for Agent {
    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<DescribeResponse>, Status> {
        Ok(Response::new(self.description.clone()))
    }

    async fn decide(&self, request: Request<DecideRequest>) -> Result<Response<DecideResponse>, Status> {
        let (strategy, batch) = (self.strategy.clone(), request.into_inner());
        let decisions = if strategy.is_instant() {
            decide_all(&*strategy, &batch, &mut |seen| strategy.choose(seen))
        } else {
            let mut clock = Clock { started: Instant::now(), observations_left: batch.len() as u32 };
            let thinking = think(move |is_awaited| {
                decide_all(&*strategy, &batch, &mut |seen| {
                    if is_awaited() {
                        strategy.choose_within(seen, clock.next_share(seen.move_time()))
                    } else {
                        0
                    }
                })
            });
            thinking.await?
        };
        let decisions = decisions.map_err(|error| invalid("observations", error))?;
        Ok(Response::new(DecideResponse { decisions }))
    }
}

#[tonic::async_trait]
impl AdviceService for Agent {
    async fn advise(&self, request: Request<AdviseRequest>) -> Result<Response<AdviseResponse>, Status> {
        let (strategy, observations) = (self.strategy.clone(), request.into_inner().observations);
        let thinking = think(move |is_awaited| {
            let adviser = strategy.adviser()?;
            let each = observations.iter().take_while(|_| is_awaited()).map(|wire| {
                match known(&*strategy, Observation::try_from(wire)).and_then(|seen| adviser.advise(&seen)) {
                    Ok(win_chances) => Advice { win_chances, ..Default::default() },
                    Err(error) => Advice { error, ..Default::default() },
                }
            });
            Some(each.collect())
        });
        let none = || Status::unimplemented(format!("{} gives no advice", self.description.name));
        Ok(Response::new(AdviseResponse { advice: thinking.await?.ok_or_else(none)? }))
    }
}

/// Thinking stays off the runtime, which must go on answering health checks and cancels. If the caller leaves, this
/// future is dropped. `work` is given a way to ask, so that it can skip the rest of its batch.
async fn think<T: Send + 'static>(
    work: impl FnOnce(&dyn Fn() -> bool) -> T + Send + 'static,
) -> Result<T, Status> {
    let caller = Arc::new(());
    let waiting = Arc::downgrade(&caller);
    let thinking = tokio::task::spawn_blocking(move || work(&|| waiting.strong_count() > 0));
    thinking.await.map_err(|panic| Status::internal(panic.to_string()))
}

/// The observation, if it is possible, and of a game that the strategy knows.
#[inline]
fn known<O: Borrow<Observation>>(strategy: &dyn Strategy, read: Result<O, WireError>) -> Result<O, String> {
    let seen = read.map_err(|error| format!("impossible observation: {error}"))?;
    let rules = seen.borrow().rules();
    if !strategy.plays(rules) {
        return Err(format!("this agent does not play {}", rules.name()));
    }
    Ok(seen)
}

/// Shares a call's time among its observations.
struct Clock {
    started: Instant,
    observations_left: u32,
}

impl Clock {
    /// Half the limit is kept back, for the transport and a busy machine.
    fn next_share(&mut self, limit: Duration) -> Duration {
        let share = (limit / 2).saturating_sub(self.started.elapsed()) / self.observations_left.max(1);
        self.observations_left = self.observations_left.saturating_sub(1);
        share
    }
}

/// Fails if an observation is not protobuf.
fn decide_all(
    strategy: &dyn Strategy,
    batch: &DecideRequest,
    choose: &mut dyn FnMut(&Observation) -> usize,
) -> Result<Vec<Decision>, String> {
    let (mut reader, mut decisions) = (ObservationReader::default(), Vec::with_capacity(batch.len()));
    for bytes in batch.encoded() {
        let answer = match known(strategy, reader.read(bytes).map_err(|error| error.to_string())?) {
            Ok(seen) => Answer::MoveIndex(choose(seen).try_into().unwrap_or(u32::MAX)),
            Err(error) => Answer::Error(error),
        };
        decisions.push(Decision { answer: Some(answer) });
    }
    Ok(decisions)
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, mpsc};

    use boneyard_dominoes::Match;

    use super::*;

    /// It tells of each choice, and then waits to be let go on.
    struct Held(mpsc::Sender<()>, Arc<Barrier>);

    impl Strategy for Held {
        fn choose(&self, _: &Observation) -> usize {
            self.0.send(()).unwrap();
            self.1.wait();
            0
        }
    }

    #[tokio::test]
    async fn a_call_that_its_caller_has_left_takes_no_more_thought() {
        let ((tell, choices), gate) = (mpsc::channel(), Arc::new(Barrier::new(2)));
        let agent = Agent::new("held", "1", Arc::new(Held(tell, gate.clone())));
        let seen = Match::new(Rules::BURRINHO, [0; 32].into()).observe(Duration::MAX).unwrap();
        let mut batch = DecideRequest::default();
        (0..2).for_each(|_| batch.push(&(&seen).into()));

        let mut call = agent.decide(Request::new(batch));
        assert!(tokio::time::timeout(Duration::ZERO, &mut call).await.is_err());
        choices.recv().unwrap();
        drop(call);
        drop(agent);
        gate.wait();
        let went_on = choices.recv().is_ok();
        if went_on {
            gate.wait();
        }
        assert!(!went_on);
    }
}
