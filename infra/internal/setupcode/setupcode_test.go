package setupcode

import (
	"regexp"
	"strings"
	"testing"

	"rsc.io/qr"
)

func TestTheDrawnCodeHasEveryModuleAndAMargin(t *testing.T) {
	link := "https://abc123.execute-api.us-east-1.amazonaws.com/prod/#key=" + strings.Repeat("0f", 32)
	code, err := qr.Encode(link, qr.L)
	drawn, drawErr := Draw(link)
	if err != nil || drawErr != nil {
		t.Fatal(err, drawErr)
	}
	lines := strings.Split(regexp.MustCompile("\x1b[^m]*m").ReplaceAllString(drawn, ""), "\n")
	side := code.Size + 2*quietZone
	if side > 80 {
		t.Fatalf("%d columns do not fit a terminal", side)
	}
	for y := range side {
		for x, line := 0, []rune(lines[y/2]); x < side; x++ {
			if black := line[x] == '█' || line[x] == []rune("▀▄")[y%2]; black != code.Black(x-quietZone, y-quietZone) {
				t.Fatalf("the module at %d, %d is wrong", x, y)
			}
		}
	}
}
