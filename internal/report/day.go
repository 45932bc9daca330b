package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"upnext/internal/order"
)

// Waits are the times of orders that were made: in the line, and then being made.
type Waits struct {
	Made           int
	queued, making time.Duration
}

func (w *Waits) add(o order.Order) {
	if o.StartedAt.IsZero() || o.ReadyAt.IsZero() {
		return
	}
	w.Made++
	w.queued += max(o.StartedAt.Sub(o.PaidAt), 0)
	w.making += max(o.ReadyAt.Sub(o.StartedAt), 0)
}

// Queued is the mean time from payment until making began.
func (w Waits) Queued() time.Duration { return w.queued / time.Duration(max(w.Made, 1)) }

// Making is the mean time from then until ready.
func (w Waits) Making() time.Duration { return w.making / time.Duration(max(w.Made, 1)) }

// Tally counts paid orders. Those that were cancelled afterwards count only as Cancelled.
type Tally struct {
	Orders, Cancelled int
	Waits
}

func (t *Tally) add(o order.Order) {
	if o.Status == order.Cancelled {
		t.Cancelled++
		return
	}
	t.Orders++
	t.Waits.add(o)
}

// Seller is how many of a product were sold, under its latest name.
type Seller struct {
	Name     string
	Quantity int
}

// Day sums up the orders that were placed on one day and paid for.
type Day struct {
	Tally
	// Hours go by the store's clock.
	Hours [24]Tally
	// Takings are by currency, since a store can change its own.
	Takings map[string]int64
	ETA     ETARecord

	zone    *time.Location
	sellers map[string]Seller
}

// NewDay returns a day with no orders.
func NewDay(zone *time.Location) *Day {
	return &Day{Takings: map[string]int64{}, zone: zone, sellers: map[string]Seller{}}
}

// Add counts an order, unless it was never paid.
func (d *Day) Add(o order.Order) {
	if o.PaidAt.IsZero() {
		return
	}
	d.add(o)
	d.Hours[o.CreatedAt.In(d.zone).Hour()].add(o)
	d.ETA.Add(o)
	if o.Status == order.Cancelled {
		return
	}
	d.Takings[o.Currency] += o.Total
	for _, item := range o.Items {
		d.sellers[item.SKU] = Seller{item.Name, d.sellers[item.SKU].Quantity + item.Quantity}
	}
}

// BestSellers returns up to most products, the most sold first.
func (d *Day) BestSellers(most int) []Seller {
	sorted := slices.SortedFunc(maps.Values(d.sellers), func(a, b Seller) int {
		return cmp.Or(cmp.Compare(b.Quantity, a.Quantity), cmp.Compare(a.Name, b.Name))
	})
	return sorted[:min(most, len(sorted))]
}

// Bounds returns the first moments of a date and of the next, by the zone's clock. Only the date's year, month and
// day matter.
func Bounds(date time.Time, zone *time.Location) (from, until time.Time) {
	year, month, day := date.Date()
	return dayStart(year, month, day, zone), dayStart(year, month, day+1, zone)
}

func dayStart(year int, month time.Month, day int, zone *time.Location) time.Time {
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	// Where summer time skips midnight, Go may answer with the evening before.
	if start.Hour() > 12 {
		_, start = start.ZoneBounds()
	}
	return start
}
