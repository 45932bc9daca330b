//go:build linux

package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
)

// measureSoldOut runs the sales' own benchmark, which docs/flash-sales.md describes, with one round for each repeat.
func measureSoldOut(ctx context.Context, b *Bench) []Table {
	const soldOut, empty = "Upnext", "An empty Fiber handler"
	command := exec.CommandContext(ctx, "go", "test", "./bench/sale", "-run=^$", "-bench=Sale/embedded", "-benchtime=1x", fmt.Sprint("-count=", b.Repeats))
	command.Stderr = os.Stderr
	output, err := command.Output()
	insist(err == nil, "%v: %s", err, output)

	table := Table{Title: "`sold_out` answers", Unit: "a second of server CPU"}
	for _, metric := range [][2]string{{soldOut, "sold_out/cpu-s"}, {empty, "empty/cpu-s"}} {
		found := regexp.MustCompile(`([\d.]+) `+metric[1]).FindAllSubmatch(output, -1)
		insist(len(found) == b.Repeats, "%s is missing from: %s", metric[1], output)
		for _, sample := range found {
			table.add(metric[0], must(strconv.ParseFloat(string(sample[1]), 64)))
		}
	}
	table.compare(soldOut, empty, atLeast(0.6))
	return []Table{table}
}
