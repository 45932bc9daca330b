package socket

import (
	"errors"

	"golang.org/x/sys/unix"
)

// descriptor is the link of a detached socket: a bare, non-blocking file descriptor.
type descriptor struct {
	fd     int32
	conn   *Conn
	poller *poller
}

func (d *descriptor) write(data []byte) int {
	// A failure needs no handling here: the poller hears of it as well.
	written, _ := unix.Write(int(d.fd), data)
	if written < len(data) {
		_ = d.poller.control(unix.EPOLL_CTL_MOD, d.fd, unix.EPOLLIN|unix.EPOLLOUT)
	}
	return max(written, 0)
}

func (d *descriptor) close() {
	d.poller.remove(d)
	_ = unix.Close(int(d.fd))
}

// serve acts on the poller's events, and reports whether the socket is over. The events may be those of an earlier
// socket with the same number, so only a read decides that.
func (d *descriptor) serve(events uint32, buffer []byte) (over bool) {
	c := d.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.link == nil || c.ended {
		return false
	}
	if events&unix.EPOLLOUT != 0 {
		_ = d.poller.control(unix.EPOLL_CTL_MOD, d.fd, unix.EPOLLIN)
		c.flush()
	}
	n, err := unix.Read(int(d.fd), buffer)
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		return false
	}
	return n <= 0 || c.receive(buffer[:n])
}
