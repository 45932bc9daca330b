package browser_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"upnext/internal/order"
)

func TestKitchenTakesAnOrderThroughAndBack(t *testing.T) {
	house := openPearlLane(t, 1)
	tab := house.kitchen()
	tab.WaitText("#making", "Nothing to make")
	tab.Screenshot("kitchen-empty")
	placed := house.fill(2)
	tab.WaitText(ticketIn("making", 1), "Large · Less ice · Pearls")
	tab.WaitText(ticketIn("waiting", 2), "No straw, please")

	tab.Click(ticketIn("making", 1) + " .advance")
	tab.WaitFor(ticketIn("making", 2))
	tab.Click(ticketIn("ready", 1) + " .advance")
	house.Await(placed[0].ID, order.Collected, 0)

	tab.Press("Undo 1")
	house.Await(placed[0].ID, order.Ready, 0)
	tab.Press("Undo 1")
	tab.WaitText(ticketIn("making", 1), "Recalled")
	assert.Equal(t, order.Making, house.Order(placed[1].ID).Status, "an undo evicts nobody")
}
