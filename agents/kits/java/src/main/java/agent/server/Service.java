package agent.server;

import agent.dominoes.Move;
import agent.dominoes.Observation;
import boneyard.agent.v1.Agent.DecideRequest;
import boneyard.agent.v1.Agent.DecideResponse;
import boneyard.agent.v1.Agent.Decision;
import boneyard.agent.v1.Agent.DescribeRequest;
import boneyard.agent.v1.Agent.DescribeResponse;
import boneyard.agent.v1.AgentServiceGrpc;
import boneyard.dominoes.v1.Dominoes;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.stub.StreamObserver;
import java.util.function.Function;

/** Answers the arena's two calls. */
final class Service extends AgentServiceGrpc.AgentServiceImplBase {
  private final Description description;
  private final Function<Observation, Move> choose;
  private final Failures failures = new Failures();

  Service(Description description, Function<Observation, Move> choose) {
    this.description = description;
    this.choose = choose;
  }

  @Override
  public void describe(DescribeRequest request, StreamObserver<DescribeResponse> reply) {
    reply.onNext(
        DescribeResponse.newBuilder()
            .setName(description.name())
            .setVersion(description.version())
            .addAllRuleSets(description.ruleSets())
            .setMaxBatch(description.maxBatch())
            .build());
    reply.onCompleted();
  }

  // Synchronized, since gRPC runs calls on several threads.
  @Override
  public synchronized void decide(DecideRequest request, StreamObserver<DecideResponse> reply) {
    Context call = Context.current();
    DecideResponse.Builder response = DecideResponse.newBuilder();
    for (Dominoes.Observation wire : request.getObservationsList()) {
      // Nobody waits for the rest, and the next call would wait behind it.
      if (call.isCancelled()) {
        reply.onError(Contexts.statusFromCancelled(call).asException());
        return;
      }
      response.addDecisions(decision(wire));
    }
    reply.onNext(response.build());
    reply.onCompleted();
  }

  private Decision decision(Dominoes.Observation wire) {
    try {
      return Decision.newBuilder().setMoveIndex(chooseIndex(Wire.read(wire))).build();
    } catch (Throwable error) {
      // Errors too: a search that overflows the stack or the heap has let go of both by now.
      return Decision.newBuilder().setError(failures.report(error, wire)).build();
    }
  }

  private int chooseIndex(Observation seen) {
    Move move = choose.apply(seen);
    for (int i = 0; move != null && i < seen.moves().size(); i++) {
      Move legal = seen.moves().get(i);
      if (legal.tile().equals(move.tile()) && legal.end() == move.end()) {
        return i;
      }
    }
    throw new IllegalStateException(
        "choose returned " + move + ", which is not one of the legal moves");
  }
}
