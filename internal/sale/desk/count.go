package desk

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"upnext/internal/problem"
	"upnext/internal/sale"
)

// keepIdle outlasts the longest cooldown.
const keepIdle = sale.MostCooldown + time.Minute

// counter has all its keys from the start, so it needs no lock.
type counter map[sale.Outcome]*atomic.Int64

func newCounter() counter {
	c := counter{sale.Claimed: {}, sale.Repeated: {}}
	for _, code := range sale.Refusals {
		c[sale.Outcome(code)] = new(atomic.Int64)
	}
	return c
}

func outcomeOf(err error) sale.Outcome {
	switch refusal := problem.As(err); {
	case refusal != nil && slices.Contains(sale.Refusals, refusal.Code):
		return sale.Outcome(refusal.Code)
	case problem.Is(err, problem.Forbidden):
		return sale.Outcome(problem.InvalidPass)
	}
	return sale.Outcome(problem.Unavailable)
}

func (d *Desk) count(b *booth, outcome sale.Outcome) {
	b.presses[outcome].Add(1)
	d.presses[outcome].Add(1)
}

// Counters count the presses that this node has answered since it started, in all sales. They are only to be read.
func (d *Desk) Counters() map[sale.Outcome]*atomic.Int64 { return d.presses }

// Tally adds this node's latest presses to the record, for the managers, and forgets the sales that nobody asks for.
// Calls must not overlap.
func (d *Desk) Tally(ctx context.Context) error {
	bySale, booths := map[string]sale.Presses{}, map[string]*booth{}
	for _, kept := range d.booths.Range {
		b, _ := kept.(*booth)
		presses := sale.Presses{}
		for outcome, count := range b.presses {
			if n := count.Load(); n > 0 {
				presses[outcome] = n
			}
		}
		if len(presses) > 0 {
			bySale[b.id], booths[b.id] = presses, b
		} else if v := b.view.Load(); v != nil && d.config.Clock.Since(v.at) > keepIdle {
			d.booths.CompareAndDelete(b.id, b)
		}
	}
	if len(bySale) == 0 {
		return nil
	}
	if _, err := within(ctx, d.writes, func() (struct{}, error) { return struct{}{}, d.db.AddPresses(ctx, bySale) }); err != nil {
		return err
	}
	for id, presses := range bySale {
		for outcome, n := range presses {
			booths[id].presses[outcome].Add(-n)
		}
	}
	return nil
}
