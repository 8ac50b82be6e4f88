// A domino agent for Boneyard. Its play is in agent.go.
package main

import "agent/server"

//go:generate go run ./generate

func main() {
	server.Main(description, choose)
}
