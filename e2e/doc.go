// Package e2e tests whole nodes through their public API: embedded, and as two nodes on the real stack.
package e2e
