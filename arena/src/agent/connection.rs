//! The line to one agent: opening it, and single calls over it.

use std::{
    error::Error,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use boneyard_dominoes::Rules;
use boneyard_proto::{
    Address, Channel, Dials,
    advice::v1::{AdviseRequest, AdviseResponse, advice_service_client::AdviceServiceClient},
    agent::v1::{
        DecideRequest, DecideResponse, Decision, DescribeRequest, DescribeResponse,
        agent_service_client::AgentServiceClient,
    },
    over_socket,
    status::{explain, was_never_taken},
};
use tonic::{Code, Request, Response, Status, codec::CompressionEncoding};

use super::{
    clock::{Stopwatch, timeout},
    launch::Protocol,
    process::{Contact, Process},
    roster::{Endpoint, Source},
    unavailable::Unavailable,
};
use crate::tournament::{
    entrant::Identity,
    record::{Fault, FaultKind},
};

const DESCRIBE_TIME: Duration = Duration::from_secs(10);
/// How often a call is sent again that failed by no fault of the agent's.
const RESENDS: usize = 8;

type Client = AgentServiceClient<Channel>;

/// An agent that has answered `Describe`, and its process if the arena started it.
pub(crate) struct Connection {
    client: Client,
    advice: AdviceServiceClient<Channel>,
    dials: Dials,
    /// Their count when it last said who it is.
    described_at: AtomicU64,
    process: Option<Process>,
    relayed: Option<Protocol>,
    has_answered: AtomicBool,
    pub description: DescribeResponse,
}

impl Connection {
    pub async fn open(Endpoint { source, log, .. }: &Endpoint) -> Result<Self, Unavailable> {
        let launch = match source {
            Source::Address(address) => return Self::dial(address).await,
            Source::Command(launch) => launch,
        };
        let (process, contact) = Process::start(launch, log).await?;
        let opened = match contact {
            Contact::Address(address) => Self::dial(&address).await,
            Contact::Socket(socket) => {
                Self::over(over_socket(socket), Dials::default()).await.map_err(|status| {
                    let cause = status.as_ref().map_or("no answer".to_owned(), explain);
                    Unavailable::judge(None, format!("the call to Describe failed: {cause}"))
                })
            }
        };
        match opened {
            Ok(connection) => Ok(Self { process: Some(process), relayed: launch.relayed, ..connection }),
            Err(problem) => {
                Err(process.excess().map_or(problem, Unavailable::Agent).with_ending(&process.stop().await))
            }
        }
    }

    async fn dial(address: &Address) -> Result<Self, Unavailable> {
        let dials = Dials::default();
        let channel = address.connect_counting(&dials).await;
        let channel =
            channel.map_err(|error| Unavailable::judge(error.os_error().as_ref(), error.to_string()))?;
        Self::over(channel, dials).await.map_err(|status| Unavailable::judge(None, refusal(address, status)))
    }

    async fn over(channel: Channel, dials: Dials) -> Result<Self, Option<Status>> {
        let advice = AdviceServiceClient::new(channel.clone())
            .accept_compressed(CompressionEncoding::Gzip)
            .accept_compressed(CompressionEncoding::Deflate);
        let client = AgentServiceClient::new(channel)
            .accept_compressed(CompressionEncoding::Gzip)
            .accept_compressed(CompressionEncoding::Deflate);
        let (description, described_at) = (describe(&client).await?, dials.count().into());
        Ok(Self {
            client,
            advice,
            dials,
            described_at,
            process: None,
            relayed: None,
            has_answered: false.into(),
            description,
        })
    }

    /// The limit that its process was ended for passing.
    pub fn excess(&self) -> Option<String> {
        self.process.as_ref()?.excess()
    }

    pub fn identity(&self) -> Identity {
        Identity::new(&self.description.name, &self.description.version)
    }

    /// Fails unless it has said that it plays this rule set.
    pub fn require(&self, rules: Rules) -> Result<(), String> {
        let (rules, claimed) = (rules.name(), &self.description.rule_sets);
        if claimed.iter().any(|claim| claim.eq_ignore_ascii_case(rules)) {
            return Ok(());
        }
        Err(format!("it does not play {rules}; its Describe lists {claimed:?}"))
    }

    /// Returns how its process ended and what it last printed, ready to append to a message.
    pub async fn close(self) -> String {
        match self.process {
            Some(process) => process.stop().await,
            None => String::new(),
        }
    }

    /// Makes one call, and says how long it took. An error is what the call's failure would be, if one
    /// observation were to blame.
    pub async fn decide(
        &self,
        batch: &DecideRequest,
        limit: Duration,
    ) -> (Result<Vec<Decision>, Fault>, Duration) {
        let (answer, took) = self.send(batch, limit).await;
        let outcome = match answer {
            Ok(response) => match response.decisions.len() {
                given if given == batch.len() => Ok(response.decisions),
                given => Err(Fault::new(
                    FaultKind::Illegal,
                    format_args!("gave {given} decisions for a batch of {}", batch.len()),
                )),
            },
            Err(status) => Err(self.fault_of(status, limit)),
        };
        match outcome {
            Err(fault) if fault.kind.is_stall() => (Err(fault), took),
            answered => (self.confirm_identity().await.and(answered), took),
        }
    }

    /// The call itself, with the agent's answer as it came. A failure has no status if it is a time-out.
    pub async fn send(
        &self,
        batch: &DecideRequest,
        limit: Duration,
    ) -> (Result<DecideResponse, Option<Status>>, Duration) {
        let (answer, took) = call(limit, || {
            let (mut client, mut request) = (self.client.clone(), Request::new(batch.clone()));
            request.set_timeout(limit);
            async move { client.decide(request).await }
        })
        .await;
        (self.unless_in_excess(answer), took)
    }

    /// The same for a call of the Advice service.
    pub async fn advise(
        &self,
        batch: &AdviseRequest,
        limit: Duration,
    ) -> Result<AdviseResponse, Option<Status>> {
        let answer = call(limit, || {
            let (mut client, mut request) = (self.advice.clone(), Request::new(batch.clone()));
            request.set_timeout(limit);
            async move { client.advise(request).await }
        });
        self.unless_in_excess(answer.await.0)
    }

    fn unless_in_excess<T>(&self, answer: Result<T, Option<Status>>) -> Result<T, Option<Status>> {
        // Otherwise an agent that is restarted for its memory could slip one answer in each time.
        if answer.is_ok() && !self.has_answered.swap(true, Relaxed) {
            self.process.iter().for_each(Process::look_at_usage);
        }
        self.excess().map_or(answer, |excess| Err(Some(Status::unavailable(excess))))
    }

    fn fault_of(&self, status: Option<Status>, limit: Duration) -> Fault {
        let Some(status) = status else {
            let advice = match self.relayed {
                _ if self.process.is_none() || self.has_answered.load(Relaxed) => "",
                Some(Protocol::Stdio) => {
                    ", to its first observation; it must print an index for each line before it reads on, and flush it, \
                     as print(index, flush=True) does in Python, and -W interactive in mawk. Any loading belongs before `ready`"
                }
                _ => ", in its first call; any loading belongs before `listening on`",
            };
            return Fault::new(FaultKind::Timeout, format_args!("no answer within {limit:?}{advice}"));
        };
        Fault::new(if is_broken(&status) { FaultKind::Crash } else { FaultKind::Error }, explain(&status))
    }

    /// A channel connects again by itself, so an answer over a new connection may be another agent's.
    /// Asking afterwards also works through a proxy that takes one call a connection.
    async fn confirm_identity(&self) -> Result<(), Fault> {
        if self.dials.count() == self.described_at.load(Relaxed) {
            return Ok(());
        }
        let described = describe(&self.client).await;
        let problem = match described.map(|now| (Identity::new(&now.name, &now.version), now.rule_sets)) {
            Ok((now, _)) if now != self.identity() => {
                format!("another agent, {:?}, answered for it", now.to_string())
            }
            Ok((_, rule_sets)) if self.description.rule_sets.iter().any(|one| !rule_sets.contains(one)) => {
                "it lists other rule sets over a new connection".to_owned()
            }
            Ok(_) => {
                self.described_at.store(self.dials.count(), Relaxed);
                return Ok(());
            }
            Err(_) => "it did not answer Describe over a new connection".to_owned(),
        };
        Err(Fault::new(FaultKind::Crash, problem))
    }
}

/// Whether a call failed with its connection or its process, rather than by the agent's own answer.
pub(crate) fn is_broken(status: &Status) -> bool {
    // Only a status that arose on our side of the connection has a source.
    status.source().is_some() || matches!(status.code(), Code::Unavailable | Code::Cancelled)
}

async fn describe(client: &Client) -> Result<DescribeResponse, Option<Status>> {
    let send = || {
        let mut client = client.clone();
        async move { client.describe(DescribeRequest {}).await }
    };
    call(DESCRIBE_TIME, send).await.0
}

/// The answer, and the time that it took. A failure has no status if it is a time-out.
async fn call<T, F>(limit: Duration, send: impl Fn() -> F) -> (Result<T, Option<Status>>, Duration)
where
    F: Future<Output = Result<Response<T>, Status>>,
{
    let (mut stopwatch, mut resends) = (Stopwatch::start(), 0..RESENDS);
    loop {
        let answer = timeout(limit.saturating_sub(stopwatch.elapsed()), send()).await;
        let took = stopwatch.elapsed();
        match answer {
            Some(Ok(response)) => return (Ok(response.into_inner()), took),
            // The deadline that the call carried ran on while we were paused.
            _ if stopwatch.was_paused() && resends.next().is_some() => stopwatch = Stopwatch::start(),
            // An expired call ends with one of several codes, by a race, so only our clock can tell.
            Some(Err(status)) if took < limit => {
                if !was_never_taken(&status) || resends.next().is_none() {
                    return (Err(Some(status)), took);
                }
            }
            _ => return (Err(None), took),
        }
    }
}

/// Why an address did not answer its first `Describe`.
fn refusal(address: &Address, status: Option<Status>) -> String {
    let Some(status) = status else {
        return format!("{address} did not answer Describe within {DESCRIBE_TIME:?}; is it a gRPC agent?");
    };
    let cause = explain(&status);
    match status.code() {
        Code::Unimplemented if cause.contains("compressed") => {
            format!("the answer of {address} cannot be read: {cause}; gzip and deflate can")
        }
        Code::Unimplemented => {
            format!("the server at {address} is not an agent: it has no boneyard.agent.v1.AgentService")
        }
        Code::Unauthenticated => format!(
            "{address} refused the arena: {cause}; give its token with --agent-token-file or, if a file lists it, as token_file there"
        ),
        _ if status.source().is_some() && !address.is_tls() => {
            format!("the call to Describe at {address} failed: {cause}. If it speaks TLS, write https://")
        }
        _ => format!("the call to Describe at {address} failed: {cause}"),
    }
}
