package measure

import (
	"time"

	"golang.org/x/sys/unix"
)

// CPU is all the time that a process has run, in the kernel too. It is 0 for one that has ended.
func CPU(pid int) time.Duration {
	// This is how clock_getcpuclockid names a process's clock, which counts in nanoseconds, unlike /proc.
	const schedulerClock = 2
	var used unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|schedulerClock), &used)
	return time.Duration(used.Nano())
}
