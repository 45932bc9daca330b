// Package eta learns how fast a store's kitchen works and tells when orders will be ready.
// It is pure: time is handed in, and the same calls give the same model on every node.
package eta

import (
	"fmt"
	"time"

	"upnext/internal/line"
	"upnext/internal/order"
)

// DefaultTypical is the making time that a store starts from unless its setting gives another.
const DefaultTypical = 120 * time.Second

// Model is what has been learned of one store. It is a value: copying it is safe.
type Model struct{ typical time.Duration }

// NewModel returns the model of a new store whose orders are expected to take about this long.
func NewModel(typical time.Duration) Model { return Model{typical} }

// Decode reads what Encode wrote. The empty string is a new store's model.
func Decode(encoded string) (Model, error) {
	m := NewModel(DefaultTypical)
	if encoded == "" {
		return m, nil
	}
	if _, err := fmt.Sscanf(encoded, "0.%d", &m.typical); err != nil {
		return NewModel(DefaultTypical), fmt.Errorf("decode the ready-time model: %w", err)
	}
	return m, nil
}

// Encode returns the model as ASCII text. Decoding it gives a model that behaves exactly as this one.
func (m Model) Encode() string { return fmt.Sprintf("0.%d", m.typical) }

// Kitchen is a store's limit and the orders being made. An entry's Since is its start, and Items its size.
type Kitchen struct {
	Capacity line.Capacity
	Making   []line.Entry
}

// Finish is an order that has just become ready.
type Finish struct {
	PaidAt, StartedAt, ReadyAt time.Time
	Items                      int
	// JoinedAt is the position on joining, or 0 for an order that never waited.
	JoinedAt int
	// Told is what the order was told on joining.
	Told order.Promise
}

// Finished learns from a ready order. The kitchen and the waiting load are as just after it left its slot,
// before the slot is refilled.
func (m *Model) Finished(f Finish, _ Kitchen, _ line.Load) {
	m.typical += (min(f.ReadyAt.Sub(f.StartedAt), 4*m.typical) - m.typical) / 10
}

// Joined notes that a paid order came.
func (m *Model) Joined(now time.Time, items int, delivery bool) {}

// Left notes that an order was cancelled while it waited.
func (m *Model) Left(now, paidAt time.Time, joinedAt int) {}

// Forecast tells ready times as of one moment.
type Forecast struct {
	typical time.Duration
	kitchen Kitchen
	now     time.Time
}

// Forecast looks ahead from now. Its cost depends only on the orders being made.
func (m Model) Forecast(k Kitchen, now time.Time) Forecast { return Forecast{m.typical, k, now} }

// Waiting returns the time until ready of an order with this load waiting ahead of it.
// For a quote or a newcomer, ahead is everyone who waits.
func (f Forecast) Waiting(ahead line.Load, items int) order.Promise {
	limit := max(f.kitchen.Capacity.Limit, 1)
	turns := max(len(f.kitchen.Making)+ahead.Orders+1-limit, 0)
	return around(f.typical + f.typical*time.Duration(turns)/time.Duration(limit))
}

// Making returns the time until ready of an order being made. It is positive however late the order is.
func (f Forecast) Making(e line.Entry) order.Promise {
	age := f.now.Sub(e.Since)
	return around(max(f.typical-age, age/5))
}

func around(median time.Duration) order.Promise {
	whole := func(d time.Duration) time.Duration { return max(d.Round(time.Second), time.Second) }
	return order.Promise{Median: whole(median), Low: whole(median * 2 / 3), High: whole(median * 3 / 2)}
}
