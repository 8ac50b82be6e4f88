// Package server serves an agent over gRPC, with health and reflection.
package server

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/reflection"

	"agent/dominoes"
	"agent/generated/agentv1"
)

const stopTime = 2 * time.Second

// A Description is what an agent says of itself.
type Description struct {
	Name     string
	Version  string
	RuleSets []string
	MaxBatch uint32
}

// Main reads the command line, and serves until SIGINT or SIGTERM. It never runs choose twice at once.
func Main(description Description, choose func(dominoes.Observation) dominoes.Move) {
	address := flag.String("listen", "127.0.0.1:0", "the `HOST:PORT` to serve on; port 0 picks a free one")
	flag.Parse()
	host, isValid := hostOf(*address)
	if !isValid || flag.NArg() > 0 {
		exit(2, "usage: %s [--listen HOST:PORT]", os.Args[0])
	}
	listener, err := net.Listen("tcp", *address)
	if err != nil {
		exit(1, "cannot listen on %s; port 0 picks a free port. %v", *address, err)
	}

	server := grpc.NewServer()
	agentv1.RegisterAgentServiceServer(server, &service{description: description, choose: choose})
	checks := health.NewServer()
	checks.SetServingStatus(agentv1.AgentService_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	grpc_health_v1.RegisterHealthServer(server, checks)
	reflection.Register(server)

	signalled, release := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer release()
	go func() {
		if err := server.Serve(listener); err != nil && signalled.Err() == nil {
			exit(1, "cannot serve on %s: %v", *address, err)
		}
	}()
	fmt.Println("listening on", net.JoinHostPort(host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)))

	<-signalled.Done()
	// GracefulStop waits for every call, even one whose choose never returns.
	time.AfterFunc(stopTime, func() { os.Exit(0) })
	server.GracefulStop()
}

// hostOf is the host of a well-formed HOST:PORT.
func hostOf(address string) (host string, isValid bool) {
	host, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	return host, err == nil && host != ""
}

func exit(status int, format string, values ...any) {
	fmt.Fprintf(os.Stderr, format+"\n", values...)
	os.Exit(status)
}
