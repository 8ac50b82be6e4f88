package agent.server;

import agent.dominoes.Move;
import agent.dominoes.Observation;
import boneyard.agent.v1.AgentServiceGrpc;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The gRPC server and its command line. */
public final class AgentServer {
  private static final Pattern LISTEN = Pattern.compile("--listen[ =](\\S+):([0-9]{1,5})");
  private static final int STOP_SECONDS = 2;

  private AgentServer() {}

  /** Serves until SIGINT or SIGTERM. It never runs {@code choose} on two threads at once. */
  public static void run(String[] args, Description description, Function<Observation, Move> choose)
      throws InterruptedException {
    Matcher listen =
        LISTEN.matcher(args.length == 0 ? "--listen 127.0.0.1:0" : String.join(" ", args));
    if (!listen.matches() || Integer.parseInt(listen.group(2)) > 65535) {
      System.err.println("usage: java -jar JAR [--listen HOST:PORT]");
      System.exit(2);
    }
    String host = listen.group(1);
    InetSocketAddress address = new InetSocketAddress(host, Integer.parseInt(listen.group(2)));
    Server server = build(address, new Service(description, choose));
    try {
      server.start();
    } catch (IOException error) {
      System.err.printf(
          "cannot listen on %s:%d; port 0 picks a free port. %s%n",
          host, address.getPort(), error.getMessage());
      System.exit(1);
    }

    InetAddress own = address.getAddress();
    own = own.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : own;
    WarmUp.run(new InetSocketAddress(own, server.getPort()), description);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server)));
    System.out.println("listening on " + host + ":" + server.getPort());
    server.awaitTermination();
  }

  private static Server build(InetSocketAddress address, Service service) {
    HealthStatusManager health = new HealthStatusManager();
    health.setStatus(AgentServiceGrpc.SERVICE_NAME, ServingStatus.SERVING);
    return NettyServerBuilder.forAddress(address, InsecureServerCredentials.create())
        .addService(service)
        .addService(health.getHealthService())
        .addService(ProtoReflectionServiceV1.newInstance())
        .build();
  }

  private static void stop(Server server) {
    try {
      // A call whose choose never returns would hold the server for ever.
      server.shutdown().awaitTermination(STOP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException error) {
      Thread.currentThread().interrupt();
    }
    // The JVM's own status after a signal is that of a failure.
    Runtime.getRuntime().halt(0);
  }
}
