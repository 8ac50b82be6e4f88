package agent.server;

import java.util.List;

/** What an agent says of itself. */
public record Description(String name, String version, List<String> ruleSets, int maxBatch) {}
