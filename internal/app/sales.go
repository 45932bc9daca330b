package app

import (
	"context"
	"time"

	"upnext/internal/sale"
	"upnext/internal/sale/desk"
	"upnext/internal/sale/memgate"
	"upnext/internal/sale/redisgate"
	"upnext/worker"
)

// ClaimsTopic carries the claims of flash sales, apart from the lines' events.
const ClaimsTopic = "claims"

const saleSweepPause = 500 * time.Millisecond

func (a *App) openSales(context.Context) error {
	seal, err := sale.NewSeal(a.key("claim"))
	if err != nil {
		return err
	}
	config := desk.Config{
		DB: a.DB, Shop: a.Shop, Access: a.Access, Clock: a.Clock,
		Seal: seal, Passes: sale.NewPasses(a.key("pass")), NoCatchUp: a.options.NoCatchUp,
	}
	settle := func(ctx context.Context, ids []string) error { return a.Sales.Settle(ctx, ids) }
	if a.Settings.Clustered() {
		config.Gate = redisgate.New(a.Redis, a.Namespace)
		config.Carrier = worker.ClaimRelay{Relay: a.relay(ClaimsTopic, a.Settings.RocketMQQueues, nil)}
		a.consume(ClaimsTopic, worker.HandleClaims(settle))
	} else {
		queue := worker.NewClaimQueue()
		config.Gate, config.Carrier = memgate.New(), queue
		a.jobs = append(a.jobs, func(ctx context.Context) { queue.Run(ctx, settle) })
	}
	if a.options.Sales != nil {
		a.options.Sales(&config)
	}
	a.Sales = desk.New(config)
	a.loops = append(a.loops, every(time.Second, "counting presses", a.Sales.Tally))
	a.onOneNode("sales", every(saleSweepPause, "sweeping the sales", a.Sales.Sweep))
	return nil
}
