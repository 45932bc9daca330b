package line

// Unit is what a store's limit counts.
type Unit string

// The units of a limit.
const (
	Orders Unit = "orders"
	Items  Unit = "items"
)

// Capacity is how much a store makes at once.
type Capacity struct {
	Limit int  `json:"limit"`
	Unit  Unit `json:"unit"`
}

// Load is a number of orders and the items in them.
type Load struct {
	Orders int
	Items  int
}

// Plus returns the load with one more order.
func (l Load) Plus(items int) Load { return Load{l.Orders + 1, l.Items + items} }

// Minus returns the load with one order fewer.
func (l Load) Minus(items int) Load { return Load{l.Orders - 1, l.Items - items} }

// Fits reports whether an order of this many items may start beside what is being made.
// An order larger than the whole limit starts alone, or it would wait for ever.
func (c Capacity) Fits(making Load, items int) bool {
	switch {
	case making.Orders == 0:
		return true
	case c.Unit == Items:
		return making.Items+items <= c.Limit
	default:
		return making.Orders < c.Limit
	}
}
