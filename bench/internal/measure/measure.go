// Package measure holds what every benchmark needs to take and sum up its samples.
package measure

import (
	"cmp"
	"math"
	"slices"
)

// Quantile is the least sample that this share of all are at or under.
func Quantile[N cmp.Ordered](samples []N, share float64) N {
	return slices.Sorted(slices.Values(samples))[int(math.Ceil(share*float64(len(samples))))-1]
}
