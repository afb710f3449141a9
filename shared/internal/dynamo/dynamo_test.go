//go:build moto

package dynamo

import (
	"log"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"github.com/agentconstitution/agent-constitution/localstack/aws/moto"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/store/storetest"
)

var server *moto.Server

func TestMain(m *testing.M) {
	var err error
	if server, err = moto.Launch(); err != nil {
		log.Fatal(err)
	}
	defer server.Close()
	m.Run()
}

func open(t *testing.T) *Store { return New(dynamodb.NewFromConfig(server.Config()), server.Table(t)) }

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return open(t) })
}
