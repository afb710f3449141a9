package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"strings"
	"time"

	"github.com/agentconstitution/agent-constitution/app"
	"github.com/agentconstitution/agent-constitution/shared/relay"
)

const (
	// shortKey is the length below which a chosen key could be guessed.
	shortKey      = 20
	shutdownGrace = 5 * time.Second
	// heapFloor is set aside and never touched. The collector paces itself by
	// the live heap, which is so small that it would run every few hundred pushes.
	heapFloor = 8 << 20
)

// serve runs the relay until ctx ends. The setup link goes to stdout alone, as
// stderr is the log.
func serve(ctx context.Context, s settings, stdout, stderr io.Writer) (err error) {
	basePath, err := s.check()
	if err != nil {
		return err
	}
	defer runtime.KeepAlive(make([]byte, heapFloor))
	log := slog.New(slog.NewTextHandler(stderr, nil))
	server := &http.Server{
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      2 * time.Minute,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    16 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		// Waiting pulls end with ctx, so they do not hold up the shutdown.
		BaseContext: func(net.Listener) context.Context { return ctx },
	}
	scheme, accept := "http", server.Serve
	if s.tlsCert != "" {
		if server.TLSConfig, err = tlsConfig(s.tlsCert, s.tlsKey, log); err != nil {
			return err
		}
		scheme, accept = "https", func(listener net.Listener) error { return server.ServeTLS(listener, "", "") }
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", s.listen)
	if err != nil {
		return fmt.Errorf("%w; choose another HOST:PORT with --listen", err)
	}
	defer listener.Close()

	service, err := relay.Open(relay.Options{
		Dir: s.data, Key: s.key, PushRate: s.pushRate, DailyBytes: s.dailyBytes, App: app.Bundle(),
		Version: version, Log: log,
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, service.Close()) }()
	server.Handler = underBasePath(basePath, service)
	if s.behindProxy {
		server.Handler = trustProxy(server.Handler)
	}

	address := listener.Addr().(*net.TCPAddr)
	fmt.Fprintf(stdout, "listening on %s://%s\n", scheme, address)
	if s.key == "" {
		showSetup(stdout, setupLink(cmp.Or(s.publicURL, localURL(scheme, address)), service.Key()))
	}
	if len(service.Key()) < shortKey {
		log.Warn("the relay key is short enough to guess; leave RELAY_KEY unset to have a strong one made")
	}
	if strings.Contains(service.Key(), " ") {
		log.Warn("the relay key has a space, so the app cannot take it; choose one without")
	}
	if scheme == "http" && !address.IP.IsLoopback() && !s.behindProxy {
		log.Warn("phones and agents refuse plain HTTP except on loopback; use --tls-cert, " +
			"or an HTTPS proxy and --behind-proxy")
	}

	failed := make(chan error, 1)
	go func() { failed <- accept(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// underBasePath serves at the base path and at the root, so a proxy may strip it or not.
func underBasePath(base string, next http.Handler) http.Handler {
	if base == "" {
		return next
	}
	stripped := http.StripPrefix(base, next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == base: // The app's relative URLs need the slash.
			http.Redirect(w, r, base+"/", http.StatusPermanentRedirect)
		case strings.HasPrefix(r.URL.Path, base+"/"):
			stripped.ServeHTTP(w, r)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// trustProxy believes only the last forwarded address: the client can write the others.
func trustProxy(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hops := strings.Join(r.Header.Values("X-Forwarded-For"), ","); hops != "" {
			r = r.WithContext(r.Context())
			r.RemoteAddr = strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:])
		}
		next.ServeHTTP(w, r)
	})
}
