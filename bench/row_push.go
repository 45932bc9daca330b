//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"strconv"
	"time"
)

const (
	crowdSize = 10_000
	tapEvery  = 1200 * time.Millisecond
	// pushTaps span one round of heartbeats.
	pushTaps = 21
	// connectWidth is how many sockets are in their handshake at once.
	connectWidth     = 64
	frameHeaderBytes = 4

	cpuTitle    = "Server CPU for a personal frame"
	memoryTitle = "Resident memory for a socket"
)

// pushLoad is what every server is asked to do.
type pushLoad struct{ sockets, taps, frameBytes int }

func (l pushLoad) urls(of func(n int) string) []string {
	urls := make([]string, l.sockets)
	for n := range urls {
		urls[n] = of(n)
	}
	return urls
}

// pusher is a server with a line of sockets.
type pusher struct {
	*process
	urls []string
	// publish gives the first socket this position, and each other one more than the socket before.
	publish func(first int)
	// greets is set for a server that sends a position by itself on connecting.
	greets bool
	// emptyKiB is set for a server that holds more than its sockets: it is its memory without any of that.
	emptyKiB float64
}

// appendFiller appends JSON of a given size that holds a position.
func appendFiller(text []byte, position, size int) []byte {
	const padding = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
	end := len(text) + size - len(`"}`)
	text = append(strconv.AppendInt(append(text, `{"position":`...), int64(position), 10), `,"rest":"`...)
	for len(text) < end {
		text = append(text, padding[:min(len(padding), end-len(text))]...)
	}
	return append(text, `"}`...)
}

func measurePush(ctx context.Context, b *Bench) []Table {
	load := pushLoad{sockets: b.scaled(crowdSize), taps: b.scaled(pushTaps)}
	home := b.install(embedded)
	defer home.remove()
	first := home.serve(ctx)
	defer first.stop()
	emptyKiB := first.residentKiB()
	line := first.newQueue(ctx, "push", load.sockets+load.taps)

	type server struct {
		name  string
		start func(context.Context, *Bench, pushLoad) pusher
	}
	servers := []server{{"Upnext", func(ctx context.Context, _ *Bench, load pushLoad) pusher {
		line.restart(ctx, home)
		line.extend(ctx, kitchenSlots+load.sockets+load.taps-len(line.ids))
		urls, _ := line.last(load.sockets)
		return pusher{process: line.process, urls: urls, publish: func(int) { line.tap(ctx) }, greets: true, emptyKiB: emptyKiB}
	}}, {"Bare loop", startBare}}
	if b.Peers {
		servers = append(servers, server{"Centrifugo", startCentrifugo}, server{"Nchan", startNchan})
	}

	cpu, memory := Table{Title: cpuTitle, Unit: "µs"}, Table{Title: memoryTitle, Unit: "KiB"}
	for range b.Repeats {
		for _, s := range servers {
			micros, kib, frameBytes := b.push(ctx, s.name, s.start(ctx, b, load), load)
			log.Printf("  %s: %.1f µs a frame of %d bytes", s.name, micros, frameBytes)
			if s.name == "Upnext" {
				load.frameBytes = frameBytes
			}
			insist(frameBytes == load.frameBytes, "%s's frames had %d bytes, not %d", s.name, frameBytes, load.frameBytes)
			cpu.add(s.name, micros)
			if s.name != "Bare loop" {
				memory.add(s.name, kib)
			}
		}
	}
	cpu.Note = fmt.Sprintf("%d sockets on one line, %d taps, frames of %d bytes.", load.sockets, load.taps, load.frameBytes)
	cpu.compare("Upnext", "Bare loop", atMost(1.5))
	memory.hold("Upnext", atMost(10))
	if b.Peers {
		for _, peer := range []string{"Centrifugo", "Nchan"} {
			cpu.compare("Upnext", peer, atMost(0.5))
			memory.compare("Upnext", peer, atMost(1))
		}
	}
	return []Table{cpu, memory}
}

// push taps on time while a crowd watches, and stops the server.
func (b *Bench) push(ctx context.Context, name string, server pusher, load pushLoad) (microsAFrame, kibASocket float64, frameBytes int) {
	defer server.stop()
	idle := cmp.Or(server.emptyKiB, server.residentKiB())
	pages := gather(ctx, server.urls, connectWidth)
	defer pages.leave()
	// Nothing tells when a peer has finished subscribing, and what is published before that is lost.
	await(ctx, name+" has reached every socket", func() bool {
		if !server.greets {
			server.publish(load.taps + 1)
			sleep(ctx, time.Second)
		}
		counted := pages.counted()
		insist(counted.dropped == 0, "%s closed %d sockets", name, counted.dropped)
		return counted.frames == load.sockets
	})
	pages.awaitPositions(ctx, load.taps+1)

	before := pages.counted()
	used := b.cpuFor(server.process, name, func() {
		for tap, began := 1, time.Now(); tap <= load.taps; tap++ {
			server.publish(load.taps + 1 - tap)
			sleep(ctx, time.Until(began.Add(time.Duration(tap)*tapEvery)))
		}
		pages.awaitPositions(ctx, 1)
	})
	after := pages.counted()
	frames := after.frames - before.frames
	return micros(used) / float64(frames), (server.residentKiB() - idle) / float64(load.sockets), (after.bytes - before.bytes) / frames
}
