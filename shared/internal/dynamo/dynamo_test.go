//go:build moto

package dynamo

import (
	"log"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/agentconstitution/agent-constitution/localstack/aws/moto"
	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/store/storetest"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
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

func TestPastDaysCountsDoNotPileUp(t *testing.T) {
	s := open(t)
	storetest.Fill(t, s)
	push := store.Push{Channel: "c1", From: wire.Gateway, Token: store.HashOf("gateway"), Usage: store.Usage{Large: 1}}
	for _, day := range []int{1, 2, 3, 9, 30, 30} {
		if _, err := s.Admit(t.Context(), push, time.Date(2031, time.May, day, 0, 0, 0, 0, time.UTC)); err != nil {
			t.Fatal(err)
		}
	}
	channel, err := s.get(t.Context(), channelKey("c1"))
	maps.DeleteFunc(channel, func(name string, _ types.AttributeValue) bool { return !strings.HasPrefix(name, usagePrefix) })
	if err != nil || len(channel) != 1 {
		t.Fatal(channel, err)
	}
}
