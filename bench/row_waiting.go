//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"
)

// callsPerRound of each kind are made by one client. A repeat has several rounds, so that both sizes meet the same noise.
const callsPerRound, roundsPerRepeat = 40, 5

// size is one of two installations that differ in how much they hold.
type size struct {
	name string
	*queue
}

func measureWaiting(ctx context.Context, b *Bench) (tables []Table) {
	for _, m := range b.modes() {
		tables = append(tables, b.compareWaiting(ctx, m))
	}
	return tables
}

func (b *Bench) compareWaiting(ctx context.Context, m mode) Table {
	var sizes []size
	for _, waiting := range []int{b.scaled(5000), b.scaled(50_000)} {
		home := b.install(m)
		defer home.remove()
		server := home.serve(ctx)
		defer server.stop()
		sizes = append(sizes, size{fmt.Sprintf("%d waiting", waiting), server.newQueue(ctx, "long", waiting)})
	}
	return b.compareCalls(ctx, m, "Cost of a call as the line grows", sizes[0], sizes[1])
}

// compareCalls gives an embedded node's cost as its CPU time. A cluster's work is spread over four programs, so there
// it is the mean time until the answer.
func (b *Bench) compareCalls(ctx context.Context, m mode, title string, small, large size) Table {
	table := Table{Title: title + ", embedded", Unit: "µs of CPU"}
	if m == cluster {
		table = Table{Title: title + ", in a cluster", Unit: "µs to answer"}
	}
	calls := []struct {
		name  string
		times int
		call  func(*queue)
	}{
		{"Join", callsPerRound, func(q *queue) { q.ids = append(q.ids, q.place(ctx, q.store).ID) }},
		{"Tap", callsPerRound, func(q *queue) { q.tap(ctx) }},
		{"Status", 5 * callsPerRound, func(q *queue) { must(q.api.Status(ctx, q.waiting()[rand.N(len(q.waiting()))])) }},
	}
	// The first repeat only warms the caches, and loads the line's mirror.
	for repeat := range b.Repeats + 1 {
		costs := map[string]time.Duration{}
		for range roundsPerRepeat {
			for _, c := range calls {
				for _, s := range []size{small, large} {
					s.awaitLine(ctx)
					name, began := c.name+", "+s.name, time.Now()
					cost := b.cpuFor(s.process, name, func() {
						for range c.times {
							c.call(s.queue)
						}
					})
					if m == cluster {
						cost = time.Since(began)
					}
					costs[name] += cost / time.Duration(c.times*roundsPerRepeat)
				}
			}
		}
		for _, c := range calls {
			for _, s := range []size{small, large} {
				if name := c.name + ", " + s.name; repeat > 0 {
					table.add(name, micros(costs[name]))
				}
			}
		}
	}
	for _, c := range calls {
		table.compare(c.name+", "+large.name, c.name+", "+small.name, atMost(1.5))
	}
	return table
}

// awaitLine waits until the latest order has come through the broker. Only then does the front's status reflect it.
func (q *queue) awaitLine(ctx context.Context) {
	latest := must(q.api.Status(ctx, q.ids[len(q.ids)-1])).Version
	await(ctx, "the line has caught up", func() bool {
		return must(q.api.Status(ctx, q.waiting()[0])).Version >= latest && must(q.api.Store(ctx, q.store)).Making == kitchenSlots
	})
}
