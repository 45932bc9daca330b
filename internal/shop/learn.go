package shop

import (
	"context"
	"log/slog"

	"upnext/internal/eta"
	"upnext/internal/order"
	"upnext/internal/record"
)

func modelOf(tx *record.StoreTx) eta.Model {
	model, err := eta.Decode(tx.Store.Model)
	if err != nil {
		// An estimate is not worth refusing an order for.
		slog.Warn("the ready-time model is unreadable, so it starts again", "store", tx.Store.ID, "error", err)
		return eta.NewModel(tx.Store.TypicalMaking)
	}
	return model
}

// learn changes the store's model and returns it encoded, for the event to carry.
func learn(tx *record.StoreTx, lesson func(*eta.Model)) string {
	model := modelOf(tx)
	lesson(&model)
	tx.Store.Model = model.Encode()
	return tx.Store.Model
}

// learnJoin also notes what the order is told, so that the store's record can be judged later.
// The order's own event must be the next.
func learnJoin(ctx context.Context, tx *record.StoreTx, o *order.Order) (string, error) {
	// A forecast holds for as long as nothing happens but that orders join and wait.
	last := &tx.LastJoin
	if last.Seq != tx.Store.Seq || last.Making != tx.Store.Making {
		making, err := tx.Making(ctx)
		if err != nil {
			return "", err
		}
		last.Model, last.Making = modelOf(tx), tx.Store.Making
		last.Forecast = last.Model.Forecast(eta.Kitchen{Capacity: tx.Store.Capacity, Making: making}, tx.Now)
	}
	last.Seq = tx.Store.Seq + 1
	last.Model.Joined(tx.Now, o.KitchenItems(), o.Fulfilment == order.Delivery)
	o.Told = last.Forecast.Waiting(tx.Store.Waiting, o.KitchenItems())
	tx.Store.Model = last.Model.Encode()
	return tx.Store.Model, nil
}

// learnFinish is called just before the order leaves its slot.
func learnFinish(ctx context.Context, tx *record.StoreTx, o order.Order) (string, error) {
	if o.Recalled {
		return "", nil
	}
	finish := eta.Finish{
		PaidAt: o.PaidAt, StartedAt: o.StartedAt, ReadyAt: tx.Now, Items: o.KitchenItems(), JoinedAt: o.JoinedAt, Told: o.Told,
	}
	model := learn(tx, func(model *eta.Model) { model.Ready(finish) })
	return model, tuneLimit(ctx, tx, o)
}

func learnLeave(tx *record.StoreTx, o order.Order) string {
	if o.Status != order.Waiting {
		return ""
	}
	return learn(tx, func(model *eta.Model) { model.Left(tx.Now, o.PaidAt, o.JoinedAt) })
}
