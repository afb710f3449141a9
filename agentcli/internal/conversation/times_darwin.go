package conversation

import (
	"io/fs"
	"syscall"
	"time"
)

// fileClock returns the time that a file made now would get.
func fileClock() time.Time { return time.Now() }

// born returns when a file was made.
func born(_ string, info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Birthtimespec.Unix())
}
