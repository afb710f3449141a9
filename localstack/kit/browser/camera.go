package browser

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/agentconstitution/agent-constitution/localstack/kit/harness"
)

// LaunchWithCamera is Launch for a phone whose camera sees this picture. Its sides must be even.
func LaunchWithCamera(t testing.TB, picture *image.Gray) *Page {
	t.Helper()
	size := picture.Bounds().Size()
	video := fmt.Appendf(nil, "YUV4MPEG2 W%d H%d F5:1 Ip A1:1 C420jpeg\nFRAME\n", size.X, size.Y)
	video = append(video, picture.Pix...)
	video = append(video, bytes.Repeat([]byte{128}, len(picture.Pix)/2)...) // No colour.
	path := filepath.Join(t.TempDir(), "camera.y4m")
	harness.Must(t, os.WriteFile(path, video, 0o600))
	return launch(t,
		chromedp.Flag("use-fake-device-for-media-stream", true),
		chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("use-file-for-fake-video-capture", path),
	)
}
