// Package moto runs moto, a stand-in for DynamoDB and SNS, on loopback for
// tests. `localstack/tools.sh moto` installs it.
package moto

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// Region is the region of Config.
const Region = "us-east-1"

//go:embed serve.py
var script string

// Server is a running moto. It ends with the process that launched it, at the latest.
type Server struct {
	URL string

	process *exec.Cmd
	stdin   io.Closer
}

// Start runs a moto until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	server, err := Launch()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// Launch runs a moto until Close, for a TestMain to share among its tests.
func Launch() (*Server, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return nil, fmt.Errorf("find the checkout: %w", err)
	}
	python := filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), ".tools", "moto", "bin", "python")
	process := exec.Command(python, "-c", script)
	process.Env = []string{"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=test", "AWS_SECRET_ACCESS_KEY=test"}
	process.Stderr = os.Stderr
	stdin, stdinErr := process.StdinPipe()
	stdout, stdoutErr := process.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, process.Start()); err != nil {
		return nil, fmt.Errorf("start moto (`localstack/tools.sh moto` installs it): %w", err)
	}
	server := &Server{process: process, stdin: stdin}
	var port int
	if _, err := fmt.Fscanln(stdout, &port); err != nil {
		server.Close()
		return nil, fmt.Errorf("moto did not report its port: %w", err)
	}
	server.URL = fmt.Sprintf("http://127.0.0.1:%d", port)
	return server, nil
}

// Close stops the server.
func (s *Server) Close() {
	_ = s.stdin.Close()
	_ = s.process.Wait()
}

// Config points a client at the server with dummy keys, whatever the environment holds.
func (s *Server) Config() aws.Config {
	return aws.Config{
		Region:       Region,
		BaseEndpoint: new(s.URL),
		Credentials:  credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
}

// Table creates an empty table with the relay's keys, and returns its name.
func (s *Server) Table(t testing.TB) string {
	t.Helper()
	name := "relay-" + rand.Text()
	_, err := dynamodb.NewFromConfig(s.Config()).CreateTable(context.Background(), &dynamodb.CreateTableInput{
		TableName:   &name,
		BillingMode: types.BillingModePayPerRequest,
		AttributeDefinitions: []types.AttributeDefinition{
			{AttributeName: new("pk"), AttributeType: types.ScalarAttributeTypeS},
			{AttributeName: new("sk"), AttributeType: types.ScalarAttributeTypeS},
		},
		KeySchema: []types.KeySchemaElement{
			{AttributeName: new("pk"), KeyType: types.KeyTypeHash},
			{AttributeName: new("sk"), KeyType: types.KeyTypeRange},
		},
	})
	if err != nil {
		t.Fatalf("create a table: %v", err)
	}
	return name
}
