// Package faults runs a rush on two servers, two workers and a real stack of its own, while they are killed, cut off
// and wiped. It judges from what the clients were told, and then by the audit. See docs/checks.md.
package faults
