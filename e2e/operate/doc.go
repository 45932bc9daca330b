// Package operate tests what an operator relies on: the stated limits, the metrics, roles, stopping and starting.
package operate
