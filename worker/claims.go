package worker

import (
	"context"
	"log/slog"

	"upnext/internal/broker"
	"upnext/internal/problem"
	"upnext/internal/sale"
)

// SettleClaims gives final answers to the claims with these ids. It is a desk's Settle.
type SettleClaims func(ctx context.Context, ids []string) error

// ClaimRelay carries claims through the broker, keyed by sale so that they are settled in the order of their presses.
type ClaimRelay struct{ *Relay }

// Offer queues the claim without waiting.
func (r ClaimRelay) Offer(claim sale.Claim) {
	r.Relay.Offer(broker.Message{Key: claim.Sale, Body: []byte(claim.ID)})
}

// HandleClaims returns the consumer's Handle for the topic of claims.
func HandleClaims(settle SettleClaims) Handler {
	return func(ctx context.Context, batch []broker.Message) error {
		ids := make([]string, len(batch))
		for i, message := range batch {
			ids[i] = string(message.Body)
		}
		err := settle(ctx, ids)
		if problem.Is(err, problem.NotFound) {
			return Unusable(err)
		}
		return err
	}
}

// ClaimQueue carries the claims of an embedded node. What it drops, or fails to settle, is left to the sales' sweeper.
type ClaimQueue chan string

// NewClaimQueue returns a queue that holds its claims until it is Run.
func NewClaimQueue() ClaimQueue { return make(ClaimQueue, laneCapacity) }

// Healthy is always true.
func (ClaimQueue) Healthy() bool { return true }

// Offer queues the claim without waiting.
func (q ClaimQueue) Offer(claim sale.Claim) {
	select {
	case q <- claim.ID:
	default:
	}
}

// Run settles whatever gathered during the last commit, until ctx ends.
func (q ClaimQueue) Run(ctx context.Context, settle SettleClaims) {
	trouble := trouble{log: slog.Default(), activity: "settling claims"}
	for {
		select {
		case <-ctx.Done():
			return
		case first := <-q:
			ids := []string{first}
			for range len(q) {
				ids = append(ids, <-q)
			}
			trouble.note(ctx, settle(ctx, ids))
		}
	}
}
