//go:build linux

package main

import (
	"os"
	"slices"
	"testing"

	"github.com/gobwas/ws"
	"github.com/stretchr/testify/require"
)

func TestOnlyNewPositionsAreCountedHoweverFramesAreCut(t *testing.T) {
	frame := func(text []byte) []byte { return ws.MustCompileFrame(ws.NewTextFrame(text)) }
	stream := slices.Concat(frame(appendFiller(nil, 120, 170)), frame([]byte(`{"type":"heartbeat"}`)),
		frame(appendFiller(nil, 120, 170)), frame(appendFiller(nil, 9, 170)))
	for _, size := range []int{1, 3, 200, len(stream)} {
		var pages crowd
		var one page
		for piece := range slices.Chunk(stream, size) {
			pages.receive(&one, piece)
		}
		require.Equal(t, tally{frames: 2, bytes: 2 * (170 + frameHeaderBytes)}, pages.tally)
		require.Equal(t, 9, one.position)
	}
}

func TestAMissedTargetIsCalledMissed(t *testing.T) {
	table := Table{Title: "Cost", Unit: "µs"}
	for _, sample := range []float64{30, 16, 15} {
		table.add("Ours", sample)
		table.add("Floor", 10)
		table.add("Peer", 40)
	}
	table.compare("Ours", "Floor", atMost(1.5))
	table.compare("Ours", "Peer", atMost(0.5))
	table.hold("Ours", atLeast(17))
	text := table.markdown()
	require.Contains(t, text, "| Ours | 16 | 15 to 30 | | ≥ 17: **missed** |")
	require.Contains(t, text, "| Floor | 10 | 10 to 10 | Ours: 1.60× this | ≤ 1.5: **missed** |")
	require.Contains(t, text, "| Peer | 40 | 40 to 40 | Ours: 0.40× this | ≤ 0.5: met |")
}

func TestThePageHasAPlaceForEveryRow(t *testing.T) {
	page := string(must(os.ReadFile("../" + pageFile)))
	for _, name := range append(rowNames(), "machine") {
		require.NoError(t, attempt(func() { replaceSection(page, name, "") }))
	}
}
