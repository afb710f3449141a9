package main

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
)

// tlsConfig serves the certificate on disk, so that a renewal needs no restart.
func tlsConfig(certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	current, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf(
			"load --tls-cert and --tls-key, which must be matching PEM files in UTF-8 with no byte-order mark: %w", err)
	}
	var (
		mu     sync.Mutex
		loaded time.Time
	)
	get := func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
		mu.Lock()
		defer mu.Unlock()
		if info, err := os.Stat(certFile); err == nil && !info.ModTime().Equal(loaded) {
			if renewed, err := tls.LoadX509KeyPair(certFile, keyFile); err == nil {
				current, loaded = renewed, info.ModTime()
			} else {
				log.Warn("keeping the old certificate", "error", err)
			}
		}
		return new(current), nil
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: get}, nil
}
