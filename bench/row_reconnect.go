//go:build linux

package main

import (
	"context"
	"fmt"
	"strconv"
	"time"
)

// stormWidth is near the length of the kernel's queue of new connections.
const stormWidth = 2000

func measureReconnect(ctx context.Context, b *Bench) []Table {
	few, many := b.scaled(crowdSize/10), b.scaled(crowdSize)
	home := b.install(embedded)
	defer home.remove()
	first := home.serve(ctx)
	defer first.stop()
	line := first.newQueue(ctx, "storm", many)
	first.stop()

	times := Table{Title: "Reconnecting at once to a node that has just started: until all are right", Unit: "ms"}
	reads := Table{Title: "SQL statements of that storm", Unit: "statements", Note: "Over the same time for both sizes, so that the node's own periodic reads count alike."}
	name := func(sockets int) string { return fmt.Sprintf("%d sockets", sockets) }
	for range b.Repeats {
		var window time.Duration
		for _, sockets := range []int{many, few} {
			took, statements := b.storm(ctx, home, line, sockets, window)
			window = took
			times.add(name(sockets), millis(took))
			reads.add(name(sockets), float64(statements))
		}
	}
	reads.compare(name(many), name(few), atMost(1.5))
	return []Table{times, reads}
}

// storm counts the statements until every page is right, or until the window has passed if that is later.
func (b *Bench) storm(ctx context.Context, home *installation, line *queue, sockets int, window time.Duration) (took time.Duration, statements int) {
	probe := freeAddress()
	line.node = home.serveProbed(ctx, "--statements", probe)
	defer line.stop()
	count := func() int { return must(strconv.Atoi(string(post(ctx, "http://"+probe, "", nil)))) }
	urls, position := line.last(sockets)
	before, began := count(), time.Now()
	var pages *crowd
	b.cpuFor(line.process, strconv.Itoa(sockets), func() { pages = gather(ctx, urls, stormWidth) })
	defer pages.leave()
	pages.awaitPositions(ctx, position)
	took = time.Since(began)
	sleep(ctx, window-took)
	return took, count() - before
}
