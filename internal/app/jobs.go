package app

import (
	"context"
	"time"

	"upnext/worker"
)

// deadlinePause keeps an expiry well within 2 s of its time.
const deadlinePause = 250 * time.Millisecond

// openJobs lists what the workers do besides reading the broker.
func (a *App) openJobs(context.Context) error {
	a.jobs = append(a.jobs,
		every(worker.SweepPause, "sweeping the lines", a.Sweeper.Sweep),
		every(deadlinePause, "meeting deadlines", a.Shop.MeetDeadlines),
	)
	a.onOneNode("trim", every(time.Hour, "trimming sign-ins", a.Access.Trim))
	return nil
}

func every(pause time.Duration, activity string, work func(context.Context) error) func(context.Context) {
	return func(ctx context.Context) { worker.Every(ctx, pause, activity, work) }
}
