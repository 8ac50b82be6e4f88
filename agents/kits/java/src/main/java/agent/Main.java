package agent;

import agent.server.AgentServer;

/** Serves {@link Agent}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    AgentServer.run(args, Agent.DESCRIPTION, Agent::choose);
  }
}
