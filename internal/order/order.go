// Package order holds what an order is and the steps that it can take.
package order

import "time"

// Payment is how an order is, or will be, paid.
type Payment string

// The ways to pay. Prepaid money was taken by the caller's own till.
const (
	Prepaid  Payment = "prepaid"
	Wallet   Payment = "wallet"
	Counter  Payment = "counter"
	External Payment = "external"
)

// Fulfilment is how an order reaches its customer.
type Fulfilment string

// The kinds of fulfilment.
const (
	Pickup   Fulfilment = "pickup"
	Delivery Fulfilment = "delivery"
)

// Order is one purchase. Times that have not come yet are zero.
type Order struct {
	// ID is unguessable and names the store: see ident.Under.
	ID    string
	Store string
	// Customer is the owner. A till's order has none.
	Customer string
	Status   Status
	// Placed is the number of the order's first event, and Version that of its latest.
	Placed  int64
	Version int64
	// Ticket orders the line. Number is the short pickup number. Both are given at payment.
	Ticket int64
	Number int
	// JoinedAt is the position on joining, or 0 for an order that never waited.
	JoinedAt int
	// JoinedLimit is the store's limit at that moment, for replaying its history.
	JoinedLimit int

	Bill
	Currency   string
	Payment    Payment
	Fulfilment Fulfilment
	Note       string
	Address    string
	// Code proves ownership at the counter, and a rider's hand-over.
	Code string
	// Rider is the account that took a delivery order.
	Rider string
	// Sale is the flash sale in which the order was won. Its stock is the sale's, not the product's.
	Sale string
	// Quote is the id of the quote that made the order.
	Quote string
	// Membership is the time that the order added to its owner's membership, which a cancel takes back.
	Membership time.Duration
	Overdue    bool
	// Recalled marks an order that staff took back from Ready. Its making time teaches the estimator nothing more.
	Recalled bool
	// Told is the time until ready that the customer was given on joining.
	Told Promise

	CreatedAt time.Time
	PayBy     time.Time
	PaidAt    time.Time
	StartedAt time.Time
	ReadyAt   time.Time
	// EndedAt is when the order was collected, cancelled or expired.
	EndedAt time.Time
	// DueAt is when an unpaid order expires, or a waiting one becomes overdue.
	DueAt time.Time
}

// Promise is a median time until ready, with its 80% range.
type Promise struct {
	Median, Low, High time.Duration
}

// Bill is what was sold, under the names and at the prices of that moment. Money is in minor units.
type Bill struct {
	Items     []Item     `json:"items"`
	Discounts []Discount `json:"discounts,omitempty"`
	Total     int64      `json:"total"`
}

// Item is one line of a bill.
type Item struct {
	SKU      string   `json:"sku"`
	Name     string   `json:"name"`
	Quantity int      `json:"quantity"`
	Options  []Option `json:"options,omitempty"`
	// Price is for one, with its options and before discounts.
	Price int64 `json:"price"`
	// MembershipMonths marks a membership, which the kitchen never sees.
	MembershipMonths int `json:"membership_months,omitempty"`
	// Stocked says that the item came out of a counted stock, to which a cancel returns it.
	Stocked bool `json:"stocked,omitempty"`
}

// Option is one choice made for an item, such as "Size: Large".
type Option struct {
	Group  string `json:"group"`
	Choice string `json:"choice"`
	Price  int64  `json:"price"`
}

// DiscountKind says where a discount came from.
type DiscountKind string

// The kinds of discount.
const (
	MemberDiscount DiscountKind = "member"
	CouponDiscount DiscountKind = "coupon"
)

// Discount is an amount taken off a bill.
type Discount struct {
	Kind DiscountKind `json:"kind"`
	// Code is the coupon's.
	Code   string `json:"code,omitempty"`
	Amount int64  `json:"amount"`
}

// KitchenItems counts the things to make.
func (b Bill) KitchenItems() int {
	count := 0
	for _, item := range b.Items {
		if item.MembershipMonths == 0 {
			count += item.Quantity
		}
	}
	return count
}

// MembershipMonths counts the months of membership bought.
func (b Bill) MembershipMonths() int {
	months := 0
	for _, item := range b.Items {
		months += item.MembershipMonths * item.Quantity
	}
	return months
}

// TakeOff adds a discount, cut down so that the total is never negative.
func (b *Bill) TakeOff(discount Discount) {
	discount.Amount = min(discount.Amount, b.Total)
	b.Discounts = append(b.Discounts, discount)
	b.Total -= discount.Amount
}

// Coupon returns the code of the coupon used, if any.
func (b Bill) Coupon() string {
	for _, discount := range b.Discounts {
		if discount.Kind == CouponDiscount {
			return discount.Code
		}
	}
	return ""
}
