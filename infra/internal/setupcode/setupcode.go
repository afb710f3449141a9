// Package setupcode draws a setup link as a QR code, for a phone to scan from a terminal.
package setupcode

import (
	"strings"

	"rsc.io/qr"
)

// quietZone is the margin, in modules, that a scanner needs.
const quietZone = 4

// Draw puts two modules in each character, black on white whatever the terminal's colours.
func Draw(link string) (string, error) {
	code, err := qr.Encode(link, qr.L)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for y := -quietZone; y < code.Size+quietZone; y += 2 {
		out.WriteString("\x1b[30;107m")
		for x := -quietZone; x < code.Size+quietZone; x++ {
			switch upper, lower := code.Black(x, y), code.Black(x, y+1); {
			case upper && lower:
				out.WriteRune('█')
			case upper:
				out.WriteRune('▀')
			case lower:
				out.WriteRune('▄')
			default:
				out.WriteRune(' ')
			}
		}
		out.WriteString("\x1b[0m\n")
	}
	return out.String(), nil
}
