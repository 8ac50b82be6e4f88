package agent.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import boneyard.dominoes.v1.Dominoes;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells the arena and the agent's author why an observation got no move. */
final class Failures {
  /** Keeps a full batch of errors within gRPC's 4 MiB. */
  private static final int MAX_ERROR_BYTES = 900;

  private static final int MAX_PRINTED = 10;
  private static final int MAX_FRAMES = 32;

  private final Set<List<StackTraceElement>> printed = new HashSet<>();

  /** Returns the error's text, and prints it if it is the first from its place in the code. */
  String report(Throwable error, Dominoes.Observation wire) {
    // gRPC's own calls would crowd the agent's out of the text.
    List<StackTraceElement> place =
        Arrays.stream(error.getStackTrace())
            .takeWhile(frame -> !frame.getClassName().equals(Service.class.getName()))
            .limit(MAX_FRAMES)
            .toList();
    error.setStackTrace(place.toArray(StackTraceElement[]::new));
    StringWriter trace = new StringWriter();
    error.printStackTrace(new PrintWriter(trace));
    String text = trace.toString().strip();

    if (printed.size() < MAX_PRINTED && printed.add(place)) {
      String muted = printed.size() == MAX_PRINTED ? "Further errors" : "Repeats of this error";
      System.err.printf("%s%nCaused by %s%n%s are not printed.%n", text, request(wire), muted);
    }
    return shorten(text);
  }

  private static String request(Dominoes.Observation wire) {
    JsonFormat.Printer json =
        JsonFormat.printer().preservingProtoFieldNames().omittingInsignificantWhitespace();
    try {
      return "{\"observations\":[" + json.print(wire) + "]}";
    } catch (InvalidProtocolBufferException error) {
      return "an observation that has no JSON form: " + error.getMessage();
    }
  }

  /** Keeps the start and the end, since the cause may be at either. */
  private static String shorten(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    if (bytes.length <= MAX_ERROR_BYTES) {
      return new String(bytes, UTF_8);
    }
    int half = MAX_ERROR_BYTES / 2 - 3;
    String start = new String(bytes, 0, half, UTF_8);
    String end = new String(bytes, bytes.length - half, half, UTF_8);
    // The bytes of a character that was cut decode as U+FFFD, which is longer than they were.
    return (start + " ... " + end).replace("\uFFFD", "");
  }
}
