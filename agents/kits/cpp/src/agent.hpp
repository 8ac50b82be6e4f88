// What the server needs from agent.cpp. No gRPC header belongs here, since each takes seconds to compile.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "dominoes.hpp"

struct Description {
  std::string name;
  // Stored with its results, so change it when the play changes.
  std::string version;
  std::vector<std::string> rule_sets;
  // The most observations in one call; 0 leaves that to the arena.
  std::uint32_t max_batch;
};

extern const Description description;

// Never runs on two threads at once. An exception, such as std::runtime_error, forfeits that one match.
dominoes::Move choose(const dominoes::Observation& seen);
