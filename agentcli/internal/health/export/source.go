package export

import (
	"cmp"
	"fmt"
	"strings"
)

const maxSources = 2000

// A sourceID is an index into a sourceTable.
type sourceID uint16

// A source is one app on one model of device.
type source struct {
	rank     int // the lower wins an overlap
	name     string
	hardware string
}

// A sourceTable numbers the sources of one import.
type sourceTable struct {
	list []source
	ids  map[source]sourceID
}

// find returns the id for a record's sourceName and device attributes. Only the
// hardware is taken from device, because the rest holds a changing address.
func (t *sourceTable) find(name, device string) (sourceID, error) {
	_, hardware, _ := strings.Cut(device, "hardware:")
	hardware, _, _ = strings.Cut(hardware, " ")
	s := source{rank(name, device), strings.ReplaceAll(name, "\u00a0", " "), hardware}
	if id, ok := t.ids[s]; ok {
		return id, nil
	}
	if len(t.list) == maxSources {
		return 0, fmt.Errorf("the records come from more than %d apps and devices, which no real export does",
			maxSources)
	}
	if t.ids == nil {
		t.ids = map[source]sourceID{}
	}
	s.name, s.hardware = strings.Clone(s.name), strings.Clone(s.hardware)
	id := sourceID(len(t.list))
	t.list, t.ids[s] = append(t.list, s), id
	return id, nil
}

// rank puts the Watch first, then the iPhone, then everything else. On either
// device, Apple's own records go before those of an app that runs there.
func rank(name, device string) int {
	if device == "" {
		device = name
	}
	for i, kind := range [...]string{"Watch", "iPhone"} {
		if strings.Contains(device, kind) {
			if strings.Contains(name, kind) {
				return 2 * i
			}
			return 2*i + 1
		}
	}
	return 4
}

// compare orders sources from the most trusted, whatever order they were met in.
func (t *sourceTable) compare(a, b sourceID) int {
	if a == b {
		return 0
	}
	x, y := &t.list[a], &t.list[b]
	return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(x.name, y.name), cmp.Compare(y.hardware, x.hardware))
}
