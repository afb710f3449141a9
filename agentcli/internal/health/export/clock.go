package export

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// The halves of the day as the phone's locales name them, in lower case and
// without dots or spaces. The app's clock.json has the same.
const (
	beforeNoon = "am vorm vm fm fh pd ap dop de sa pg öö πμ дп ص قظ לפנה״צ ก่อนเที่ยง priešpiet priekšp " +
		"上午 凌晨 清晨 早上 午前 오전"
	afterNoon = "pm nachm nm em eh md ip odp pop du ch ptg ös μμ пп م بظ אחה״צ หลังเที่ยง popiet pēcp " +
		"下午 中午 傍晚 晚上 午後 오후"
)

// localStamp is a date, a time with the half of the day before or after it, and an offset.
var localStamp = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4}-\d\d-\d\d) (\D*)(\d\d?)[:.](\d\d)[:.](\d\d)(\D*?)(Z|[+-]\d\d:?\d\d)$`)
})

// plainStamp rewrites a locale's time with the 24 hours. It returns any other text tidied.
func plainStamp(text string) string {
	text = strings.ToUpper(strings.Join(strings.Fields(strings.Map(plainRune, text)), " "))
	m := localStamp().FindStringSubmatch(text)
	if m == nil {
		return text
	}
	hours, _ := strconv.Atoi(m[3])
	half := strings.NewReplacer(".", "", " ", "").Replace(m[2] + m[6])
	named := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool {
			return strings.EqualFold(name, half)
		})
	}
	switch {
	case half == "":
	case hours <= 12 && named(beforeNoon):
		hours %= 12
	case hours <= 23 && named(afterNoon):
		hours = hours%12 + 12
	default:
		return text
	}
	return fmt.Sprintf("%s %02d:%s:%s %s", m[1], hours, m[4], m[5], m[7])
}

// plainRune drops the marks of writing direction, and makes digits and the minus ASCII.
func plainRune(r rune) rune {
	switch {
	case unicode.Is(unicode.Cf, r):
		return -1
	case r == '−':
		return '-'
	case '٠' <= r && r <= '٩', '۰' <= r && r <= '۹':
		return '0' + r&0xf
	}
	return r
}
