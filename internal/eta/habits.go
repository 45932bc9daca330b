package eta

import (
	"math"
	"time"

	"upnext/internal/order"
)

// patience is how readily waiting customers give up, from fading totals.
type patience struct{ Left, Seconds float64 }

func (p *patience) waited(seconds float64, left bool) {
	const fade = 1 - 1.0/300
	p.Left *= fade
	p.Seconds = p.Seconds*fade + seconds
	if left {
		p.Left++
	}
}

// rate is the chance each second that a waiting order leaves. It counts an hour in which nobody left, so that
// one early cancel does not empty the line.
func (p patience) rate() float64 { return p.Left / (p.Seconds + time.Hour.Seconds()) }

const (
	// aim is the share of orders that the range is steered to hold.
	aim        = 0.81
	widthStep  = 0.015
	leastWidth = -0.3
	mostWidth  = 0.7
	biasStep   = 0.002
	mostBias   = 0.25
)

// record corrects promises by how earlier ones turned out, for whatever the rest of the model gets wrong.
// Both fields are logarithms of factors: Width for the range, Bias for the wait.
type record struct{ Width, Bias float64 }

func (r *record) judge(told order.Promise, actual time.Duration) {
	if told.Median <= 0 {
		return
	}
	step := widthStep * aim
	if Holds(told, actual) {
		step = -widthStep * (1 - aim)
	}
	r.Width = clamp(r.Width+step, leastWidth, mostWidth)
	r.Bias = clamp(r.Bias+math.Copysign(biasStep, float64(actual-told.Median)), -mostBias, mostBias)
}
