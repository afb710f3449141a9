package api

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentconstitution/agent-constitution/shared/internal/store"
	"github.com/agentconstitution/agent-constitution/shared/internal/wire"
)

// contentPolicy lets the app run only its own files. It may connect to any
// HTTPS or loopback relay, since one app can hold channels on several.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; " +
	"img-src 'self' data: blob:; manifest-src 'self'; worker-src 'self'; " +
	"connect-src 'self' https: http://localhost:* http://127.0.0.1:*; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// contentTypes is our own table because package mime's depends on the machine.
var contentTypes = map[string]string{
	".css":         "text/css; charset=utf-8",
	".html":        "text/html; charset=utf-8",
	".ico":         "image/x-icon",
	".js":          "text/javascript; charset=utf-8",
	".json":        "application/json",
	".png":         "image/png",
	".svg":         "image/svg+xml",
	".txt":         "text/plain; charset=utf-8",
	".webmanifest": "application/manifest+json",
	".woff2":       "font/woff2",
}

func (a *API) health(w http.ResponseWriter, r *http.Request) error {
	health := wire.Health{
		Status: "ok", Version: a.cfg.Version, Protocol: wire.Version,
		MaxWait: seconds(a.cfg.MaxWait), VAPIDPublicKey: a.cfg.VAPIDPublicKey,
	}
	if key := bearer(r); key != "" {
		health.KeyValid = new(a.cfg.KeyHash.Equal(key))
	}
	if a.cfg.Check == nil {
		return reply(w, health)
	}
	if err := a.cfg.Check(); errors.Is(err, store.ErrFull) {
		health.Status, health.Error = "disk_full", &wire.Error{Code: "disk_full", Message: errFull.message}
		w.Header()["Content-Type"] = jsonType
		w.WriteHeader(http.StatusServiceUnavailable)
	} else if err != nil {
		return err
	}
	return reply(w, health)
}

func (a *API) app(w http.ResponseWriter, r *http.Request) error {
	name := cmp.Or(r.PathValue("file"), "index.html")
	file, err := a.assets.load(a.cfg.App, name)
	if err != nil {
		return err
	}
	header := w.Header()
	header.Set("Content-Type", cmp.Or(contentTypes[path.Ext(name)], "application/octet-stream"))
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, "assets/") { // The build names these by their content.
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	header.Set("Vary", "Accept-Encoding")
	body, tag := file.plain, file.digest
	if len(file.gzipped) < len(file.plain) && acceptsGzip(r.Header.Get("Accept-Encoding")) {
		body, tag = file.gzipped, tag+"-gzip"
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("ETag", strconv.Quote(tag))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
	return nil
}

func acceptsGzip(header string) bool {
	for coding := range strings.SplitSeq(strings.ReplaceAll(header, " ", ""), ",") {
		if name, weight, weighted := strings.Cut(coding, ";q="); name == "gzip" {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}

// assets holds each of the app's files from the first request for it.
type assets struct{ byName sync.Map }

type asset struct {
	plain, gzipped []byte
	digest         string
}

func (a *assets) load(files fs.FS, name string) (asset, error) {
	if held, ok := a.byName.Load(name); ok {
		return held.(asset), nil
	}
	if files == nil {
		return asset{}, errNotFound
	}
	plain, err := fs.ReadFile(files, name)
	if err != nil {
		return asset{}, errNotFound
	}
	var gzipped bytes.Buffer
	zipper := gzip.NewWriter(&gzipped)
	_, err = zipper.Write(plain)
	if err := errors.Join(err, zipper.Close()); err != nil {
		return asset{}, err
	}
	file := asset{plain: plain, gzipped: gzipped.Bytes(), digest: store.Digest(plain)}
	a.byName.Store(name, file)
	return file, nil
}
