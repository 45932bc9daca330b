//go:build !linux

package socket

import "net"

// poller adopts nothing on this system, so every socket is a stream.
type poller struct{}

func (*poller) adopt(*Conn, net.Conn) bool { return false }

func (*poller) stop() {}
