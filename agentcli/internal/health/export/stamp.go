package export

import (
	"math"
	"time"
)

const (
	hour         = 60 * 60
	secondsInDay = 24 * hour
)

// A day is a calendar date, counted from 1970-01-01.
type day int32

func (d day) String() string {
	return time.Unix(int64(d)*secondsInDay, 0).UTC().Format(time.DateOnly)
}

// A stamp is an instant, with the offset from UTC in which it was written.
type stamp struct {
	unix   uint32
	offset int32
}

func (s stamp) local() int64     { return int64(s.unix) + int64(s.offset) }
func (s stamp) day() day         { return day(s.local() / secondsInDay) }
func (s stamp) isMidnight() bool { return s.local()%secondsInDay == 0 }

func (s stamp) String() string {
	return time.Unix(int64(s.unix), 0).In(time.FixedZone("", int(s.offset))).Format(time.RFC3339)
}

// Every layout starts with the year, so none can be mistaken for another.
var layouts = []string{
	"2006-01-02 15:04:05 -0700",
	"2006-01-02 15:04:05 Z07:00",
	time.RFC3339,
	"2006-01-02T15:04:05Z0700",
	time.DateOnly,
}

// parseStamp reads a date from 1970 to 2105.
func parseStamp(text string) (stamp, bool) {
	t, err := time.ParseInLocation(layouts[0], text, time.UTC)
	if err != nil {
		text = plainStamp(text)
		for i := 0; err != nil && i < len(layouts); i++ {
			t, err = time.ParseInLocation(layouts[i], text, time.UTC)
		}
	}
	if err != nil || t.Unix() < 2*secondsInDay || t.Unix() > math.MaxUint32-2*secondsInDay {
		return stamp{}, false
	}
	_, offset := t.Zone()
	return stamp{uint32(t.Unix()), int32(offset)}, true
}
