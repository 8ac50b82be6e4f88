// The gRPC server and its command line.

#include <google/protobuf/util/json_util.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <signal.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <set>
#include <sstream>
#include <string_view>
#include <thread>

#include "agent.hpp"
#include "boneyard/agent/v1/agent.grpc.pb.h"
#include "wire.hpp"

namespace v1 = boneyard::agent::v1;

namespace {

// Keeps a full batch of errors within gRPC's 4 MiB.
constexpr std::size_t max_error_bytes = 900;
constexpr std::size_t max_printed = 10;
constexpr std::chrono::seconds stop_time{2};

// The bytes in the first character, or 0 if it is not valid UTF-8 (RFC 3629).
std::size_t character_size(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return 1;
  if (size == 1 || size > 4 || size > text.size()) return 0;
  std::uint32_t code = lead & (0x7Fu >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  const std::uint32_t least = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= least && code <= 0x10FFFF && !is_surrogate ? size : 0;
}

// Keeps the start and the end, since the cause may be at either.
std::string shorten(std::string text) {
  constexpr std::size_t half = max_error_bytes / 2 - 3;
  if (text.size() > max_error_bytes) text.replace(half, text.size() - 2 * half, " ... ");
  // One byte that is not UTF-8 would fail the whole batch.
  std::string valid;
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t size = character_size(rest);
    valid += rest.substr(0, size);
    rest.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return valid;
}

std::uint32_t choose_index(const dominoes::Observation& seen) {
  const dominoes::Move move = choose(seen);
  const auto found = std::ranges::find(seen.moves, move);
  if (found == seen.moves.end()) {
    std::ostringstream text;
    text << "choose returned " << move << ", which is not one of the legal moves";
    throw std::logic_error(text.str());
  }
  return static_cast<std::uint32_t>(found - seen.moves.begin());
}

class Service final : public v1::AgentService::Service {
  grpc::Status Describe(grpc::ServerContext*, const v1::DescribeRequest*,
                        v1::DescribeResponse* response) override {
    response->set_name(description.name);
    response->set_version(description.version);
    for (const std::string& name : description.rule_sets) response->add_rule_sets(name);
    response->set_max_batch(description.max_batch);
    return grpc::Status::OK;
  }

  grpc::Status Decide(grpc::ServerContext* context, const v1::DecideRequest* request,
                      v1::DecideResponse* response) override {
    const std::scoped_lock lock(choosing_);
    const auto deadline = context->deadline();
    for (const auto& wire : request->observations()) {
      // Nobody waits for the rest, and the next call would wait behind it.
      if (std::chrono::system_clock::now() > deadline) {
        return {grpc::StatusCode::DEADLINE_EXCEEDED, "the time limit has passed"};
      }
      v1::Decision& decision = *response->add_decisions();
      try {
        decision.set_move_index(choose_index(read_observation(wire)));
      } catch (const std::exception& error) {
        decision.set_error(report(error.what(), wire));
      } catch (...) {
        decision.set_error(report("choose threw something that is not a std::exception", wire));
      }
    }
    return grpc::Status::OK;
  }

  // Returns the error's text for the arena, and prints it if it is new.
  std::string report(const std::string& text, const boneyard::dominoes::v1::Observation& wire) {
    if (printed_.size() < max_printed && printed_.insert(text).second) {
      std::cerr << text << '\n';
      if (std::string json; google::protobuf::util::MessageToJsonString(wire, &json).ok()) {
        std::cerr << R"(Caused by {"observations":[)" << json << "]}\n";
      }
      const char* muted = printed_.size() == max_printed ? "Further errors" : "Repeats of this error";
      std::cerr << muted << " are not printed.\n";
    }
    return shorten(text);
  }

  // gRPC runs calls on several threads.
  std::mutex choosing_;
  std::set<std::string> printed_;
};

// The host of a well-formed HOST:PORT.
std::optional<std::string> host_of(const std::string& address) {
  const std::size_t colon = address.rfind(':');
  if (colon == std::string::npos || colon == 0) return std::nullopt;
  const char* end = address.data() + address.size();
  std::uint16_t port = 0;
  const auto [stop, error] = std::from_chars(address.data() + colon + 1, end, port);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return address.substr(0, colon);
}

std::optional<std::string> read_address(const std::vector<std::string>& args) {
  if (args.empty()) return "127.0.0.1:0";
  if (args.size() == 1 && args[0].starts_with("--listen=")) return args[0].substr(args[0].find('=') + 1);
  if (args.size() == 2 && args[0] == "--listen") return args[1];
  return std::nullopt;
}

}  // namespace

int main(int argc, char** argv) {
  const auto address = read_address({argv + 1, argv + argc});
  const auto host = address ? host_of(*address) : std::nullopt;
  if (!host) {
    std::cerr << "usage: " << argv[0] << " [--listen HOST:PORT]\n";
    return 2;
  }

  // Blocked before gRPC starts its threads, so that only `sigwait` receives them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  Service service;
  int port = 0;
  grpc::ServerBuilder builder;
  // By default, two agents on one port would silently share its calls.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddListeningPort(*address, grpc::InsecureServerCredentials(), &port);
  builder.RegisterService(&service);
  const auto server = builder.BuildAndStart();
  if (!server) {
    std::cerr << "cannot listen on " << *address << ": the port is taken, or the host is not this machine. "
              << "Port 0 picks a free port.\n";
    return 1;
  }
  server->GetHealthCheckService()->SetServingStatus(v1::AgentService::service_full_name(), true);
  std::cout << "listening on " << *host << ':' << port << std::endl;

  int received = 0;
  sigwait(&stop_signals, &received);
  // `Shutdown` waits for every call, even one whose `choose` never returns.
  std::thread([] {
    std::this_thread::sleep_for(stop_time);
    std::_Exit(0);
  }).detach();
  server->Shutdown();
}
