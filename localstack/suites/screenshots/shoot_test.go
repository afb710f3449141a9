//go:build screenshots

package screenshots

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/agentconstitution/agent-constitution/localstack/kit/browser"
	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// shoot saves the top of the current screen as docs/images/NAME.png.
func shoot(t *testing.T, app *browser.Page, name string) {
	t.Helper()
	app.Run("scrollTo(0, 0)")
	app.WaitUntil(`!document.querySelector(".toast, .nav-title, .loading")`)
	full, err := png.Decode(bytes.NewReader(app.Screenshot()))
	harness.Must(t, err)
	small := image.NewPaletted(full.Bounds(), commonest(full))
	draw.Draw(small, small.Rect, full, image.Point{}, draw.Src)
	var file bytes.Buffer
	harness.Must(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, small))
	harness.Must(t, os.WriteFile(filepath.Join(harness.Root(), "docs", "images", name+".png"), file.Bytes(), 0o644))
}

// commonest returns a picture's 256 most used colours, which is enough for flat panels and text.
func commonest(picture image.Image) color.Palette {
	uses := map[color.Color]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			uses[picture.At(x, y)]++
		}
	}
	colours := slices.SortedFunc(maps.Keys(uses), func(a, b color.Color) int { return cmp.Compare(uses[b], uses[a]) })
	return colours[:min(len(colours), 256)]
}
