package agent.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import boneyard.agent.v1.Agent.DecideRequest;
import boneyard.agent.v1.Agent.DescribeRequest;
import boneyard.agent.v1.AgentServiceGrpc;
import boneyard.dominoes.v1.Dominoes;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/**
 * Calls the server as the arena will. A JVM loads and compiles code on first use, and the arena's
 * first call has no time for that.
 */
final class WarmUp {
  /** No call starts after this long, so that a slow agent gets few. */
  private static final Duration TIME = Duration.ofMillis(500);

  private static final int MAX_BATCH = 256;

  private WarmUp() {}

  static void run(InetSocketAddress server, Description description) {
    List<Dominoes.Observation> positions =
        positions().stream()
            .filter(position -> description.ruleSets().contains(position.getRules().getName()))
            .toList();
    ManagedChannel channel =
        NettyChannelBuilder.forAddress(server, InsecureChannelCredentials.create())
            // The server is in this process, whatever proxy the environment names.
            .proxyDetector(address -> null)
            .build();
    try {
      AgentServiceGrpc.AgentServiceBlockingStub agent = AgentServiceGrpc.newBlockingStub(channel);
      agent.describe(DescribeRequest.getDefaultInstance());
      long stop = System.nanoTime() + TIME.toNanos();
      for (int size = 1; size <= MAX_BATCH && System.nanoTime() - stop < 0; size *= 2) {
        DecideRequest.Builder request = DecideRequest.newBuilder();
        for (int i = 0; i < size && !positions.isEmpty(); i++) {
          request.addObservations(positions.get(i % positions.size()));
        }
        // The arena's calls have deadlines, which run code of their own.
        agent.withDeadlineAfter(Duration.ofDays(1)).decide(request.build());
      }
    } finally {
      channel.shutdownNow();
    }
  }

  private static List<Dominoes.Observation> positions() {
    try (InputStream file = WarmUp.class.getResourceAsStream("/warm-up.json")) {
      return Wire.parse(new String(file.readAllBytes(), UTF_8)).getObservationsList();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
