//go:build linux

package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"strings"
)

func measureHistory(ctx context.Context, b *Bench) (tables []Table) {
	for _, m := range b.modes() {
		tables = append(tables, b.compareHistories(ctx, m)...)
	}
	return tables
}

func (b *Bench) compareHistories(ctx context.Context, m mode) []Table {
	var sizes []size
	var homes []*installation
	for _, finished := range []int{b.scaled(100_000), b.scaled(1_000_000)} {
		home := b.install(m)
		defer home.remove()
		home.storeHistory(ctx, "old", finished)
		server := home.serve(ctx)
		defer server.stop()
		line := server.newQueue(ctx, "old", 200)
		defer func() { line.stop() }()
		sizes, homes = append(sizes, size{fmt.Sprintf("%d finished", finished), line}), append(homes, home)
	}
	calls := b.compareCalls(ctx, m, "Cost of a call as history grows", sizes[0], sizes[1])

	starts := Table{Title: "Time to start, " + string(m), Unit: "ms"}
	for range 3 * b.Repeats {
		for i, s := range sizes {
			s.restart(ctx, homes[i])
			starts.add(s.name, millis(s.startedIn))
		}
	}
	starts.compare(sizes[1].name, sizes[0].name, atMost(1.5))
	return []Table{calls, starts}
}

// storeHistory takes one order through to its collection, and copies its row: a million by the API would take too long.
// The store's log is left as if it had been trimmed.
func (i *installation) storeHistory(ctx context.Context, store string, orders int) {
	server := i.serve(ctx)
	defer server.stop()
	server.openStore(ctx, store, kitchenSlots)
	model := server.place(ctx, store)
	must(server.api.Step(ctx, model.ID, "ready"))
	must(server.api.Step(ctx, model.ID, "collect"))
	server.stop()

	const eventsEach = 4
	random := "lower(hex(randomblob(13)))"
	if i.clustered() {
		random = "substr(md5(n::text), 1, 26)"
	}
	copied := map[string]string{
		"id": "store_id || '_' || " + random, "ticket": "ticket + n",
		"placed": fmt.Sprint("placed + n * ", eventsEach), "version": fmt.Sprint("version + n * ", eventsEach),
	}
	// One order was made in each second before the model's.
	for _, moment := range []string{"created_at", "paid_at", "started_at", "ready_at", "ended_at"} {
		copied[moment] = fmt.Sprintf("%s - (%d - n) * 1000", moment, orders)
	}
	i.withSQL(func(db *sql.DB) {
		var values []string
		for _, column := range columnsOf(ctx, db, "orders") {
			values = append(values, cmp.Or(copied[column], column))
		}
		must(db.ExecContext(ctx, fmt.Sprintf(`WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < %d)
			INSERT INTO orders SELECT %s FROM (SELECT * FROM orders LIMIT 1) AS model, numbers`, orders-1, strings.Join(values, ", "))))
		must(db.ExecContext(ctx, `UPDATE stores SET seq = seq + $1, last_ticket = last_ticket + $2`, orders*eventsEach, orders))
		must(db.ExecContext(ctx, `DELETE FROM events`))
		if i.clustered() {
			// A database that grew slowly has been vacuumed and analysed along the way.
			must(db.ExecContext(ctx, `VACUUM ANALYZE orders`))
		}
	})
}

func columnsOf(ctx context.Context, db *sql.DB, table string) []string {
	rows, err := db.QueryContext(ctx, "SELECT * FROM "+table+" LIMIT 0") //nolint:gosec // The name is a constant.
	check(err)
	defer rows.Close()
	check(rows.Err())
	return must(rows.Columns())
}
