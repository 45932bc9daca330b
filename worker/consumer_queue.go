package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"

	"upnext/internal/broker"
)

const (
	firstRetryAfter = 20 * time.Millisecond
	longestPause    = time.Second
)

type unusableError struct{ error }

func (e unusableError) Unwrap() error { return e.error }

// Unusable marks an error of Handle as one that no retry will cure.
func Unusable(err error) error {
	if err == nil {
		return nil
	}
	return unusableError{err}
}

// queueReader works through one queue for one tenure, whose progress is the next offset to handle.
type queueReader struct {
	config ConsumerConfig
	queue  broker.Queue
	tenure *tenure
	log    *slog.Logger
	end    atomic.Int64
}

// run also returns when a pull fails, so that the queue is taken up afresh from the present route.
func (r *queueReader) run(ctx context.Context) {
	for r.tenure.valid() {
		offset := r.tenure.progress.Load()
		batch, err := r.config.Broker.Pull(ctx, r.queue, offset)
		if err != nil {
			if ctx.Err() == nil {
				r.log.Warn("pulling from RocketMQ failed", "error", err)
			}
			return
		}
		if len(batch.Messages) == 0 && batch.Next != offset {
			r.log.Warn("the queue no longer holds the saved offset; reading from its start", "saved", offset, "start", batch.Next)
		}
		r.end.Store(batch.End)
		if len(batch.Messages) > 0 && !r.settle(ctx, batch.Messages) {
			return
		}
		r.tenure.progress.Store(batch.Next)
	}
}

// settle handles or dead-letters each message. It reports false if the tenure ended first.
func (r *queueReader) settle(ctx context.Context, messages []broker.Message) bool {
	var unusable error
	handled := r.persist(ctx, "handling messages", func() error {
		err := r.handle(ctx, messages)
		if _, hopeless := errors.AsType[unusableError](err); hopeless {
			unusable, err = err, nil
		}
		return err
	})
	switch {
	case !handled || unusable == nil:
		return handled
	case len(messages) == 1:
		r.log.Error("a message is unusable and becomes a dead letter", "offset", messages[0].Offset, "error", unusable)
		return r.persist(ctx, "keeping a dead letter", func() error { return r.config.DeadLetter(ctx, messages[0], unusable) })
	}
	for i, message := range messages {
		if !r.settle(ctx, messages[i:i+1]) {
			return false
		}
		r.tenure.progress.Store(message.Offset + 1)
	}
	return true
}

func (r *queueReader) handle(ctx context.Context, messages []broker.Message) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			r.log.Error("handling messages panicked", "panic", cause, "stack", string(debug.Stack()))
			err = Unusable(fmt.Errorf("panic: %v", cause))
		}
	}()
	return r.config.Handle(ctx, messages)
}

// persist tries until it succeeds, or reports false when the tenure ends.
func (r *queueReader) persist(ctx context.Context, activity string, try func() error) bool {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = firstRetryAfter, longestPause
	trouble := trouble{log: r.log, activity: activity}
	for r.tenure.valid() {
		err := try()
		trouble.note(ctx, err)
		if err == nil {
			return true
		}
		// Lag must go on growing while the queue is stuck.
		if end, err := r.config.Broker.MaxOffset(ctx, r.queue); err == nil {
			r.end.Store(end)
		}
		select {
		case <-ctx.Done():
		case <-r.config.Clock.After(pauses.NextBackOff()):
		}
	}
	return false
}
