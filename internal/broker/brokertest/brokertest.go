// Package brokertest connects tests to a real RocketMQ.
package brokertest

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"upnext/internal/broker"
	"upnext/internal/testenv"
)

// Shared returns a client of the broker that all tests use. Keep topics under a testenv.Namespace.
func Shared(t testing.TB) *broker.Client {
	t.Helper()
	return Connect(t, broker.Config{
		NameServers: testenv.RocketMQ(t),
		AccessKey:   os.Getenv("UPNEXT_ROCKETMQ_ACCESS_KEY"), SecretKey: os.Getenv("UPNEXT_ROCKETMQ_SECRET_KEY"),
	})
}

// ConfigOf returns the settings for a test's own stack.
func ConfigOf(stack *testenv.Stack) broker.Config {
	env := stack.Env()
	return broker.Config{
		NameServers: env["UPNEXT_ROCKETMQ_ADDR"],
		AccessKey:   env["UPNEXT_ROCKETMQ_ACCESS_KEY"], SecretKey: env["UPNEXT_ROCKETMQ_SECRET_KEY"],
	}
}

// Connect returns a client that is closed when the test ends.
func Connect(t testing.TB, config broker.Config) *broker.Client {
	t.Helper()
	client, err := broker.Connect(config)
	require.NoError(t, err)
	t.Cleanup(client.Close)
	return client
}

// Stored counts the messages that the topic has ever been sent.
func Stored(t testing.TB, client *broker.Client, topic string) (count int64) {
	t.Helper()
	route, err := client.Queues(t.Context(), topic)
	require.NoError(t, err)
	for _, queue := range route.Read {
		end, err := client.MaxOffset(t.Context(), queue)
		require.NoError(t, err)
		count += end
	}
	return count
}
