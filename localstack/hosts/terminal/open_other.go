//go:build !linux

package terminal

import (
	"errors"
	"os"
)

func open(_, _ uint16) (keys, tty *os.File, err error) {
	return nil, nil, errors.New("tests under a terminal run only on Linux")
}
