// Generate compiles the contracts in proto/ into generated/. It does protoc's part, so that Go is all that
// a build needs.
package main

import (
	"bytes"
	"context"
	"errors"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/pluginpb"
)

const (
	dominoes = "boneyard/dominoes/v1/dominoes.proto"
	agent    = "boneyard/agent/v1/agent.proto"
	// The contracts name no Go package.
	options = "module=agent,M" + dominoes + "=agent/generated/dominoesv1,M" + agent + "=agent/generated/agentv1"
)

func main() {
	log.SetFlags(0)
	request, err := compile()
	if err != nil {
		log.Fatalf("cannot compile the contracts: %v", err)
	}
	for _, plugin := range []string{"protoc-gen-go", "protoc-gen-go-grpc"} {
		if err := run(plugin, request); err != nil {
			log.Fatalf("%s: %v", plugin, err)
		}
	}
}

// compile returns what a plugin reads on its standard input.
func compile() ([]byte, error) {
	// A file must follow those that it imports.
	request := &pluginpb.CodeGeneratorRequest{FileToGenerate: []string{dominoes, agent}, Parameter: proto.String(options)}
	compiler := protocompile.Compiler{
		Resolver:       &protocompile.SourceResolver{ImportPaths: []string{"proto"}},
		SourceInfoMode: protocompile.SourceInfoStandard,
	}
	files, err := compiler.Compile(context.Background(), request.FileToGenerate...)
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		request.ProtoFile = append(request.ProtoFile, protodesc.ToFileDescriptorProto(file))
	}
	return proto.Marshal(request)
}

// run writes the files that a plugin answers with.
func run(plugin string, request []byte) error {
	command := exec.Command("go", "tool", plugin)
	command.Stdin, command.Stderr = bytes.NewReader(request), os.Stderr
	output, err := command.Output()
	if err != nil {
		return err
	}
	var response pluginpb.CodeGeneratorResponse
	if err := proto.Unmarshal(output, &response); err != nil {
		return err
	}
	if response.Error != nil {
		return errors.New(response.GetError())
	}
	for _, file := range response.File {
		if err := os.MkdirAll(filepath.Dir(file.GetName()), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file.GetName(), []byte(file.GetContent()), 0o666); err != nil {
			return err
		}
	}
	return nil
}
