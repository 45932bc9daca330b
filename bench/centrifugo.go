//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"net"
	"net/url"
	"os"
	"path/filepath"

	"github.com/golang-jwt/jwt/v5"

	"upnext/internal/ident"
)

const (
	centrifugoVersion = "v6.9.1"
	centrifugoBatch   = 1000
	// This is Centrifugo at its leanest: a one-way socket, pooled and small buffers, the memory engine and no history.
	// Its time limits are long, so that it drops no socket on a busy machine.
	centrifugoConfig = `{
  "http_server": {"address": %q, "port": %s},
  "log": {"level": "error"},
  "usage_stats": {"disabled": true},
  "http_api": {"key": %[3]q},
  "client": {"pong_timeout": "20s", "stale_close_delay": "60s", "token": {"hmac_secret_key": %[3]q}},
  "uni_websocket": {"enabled": true, "use_write_buffer_pool": true, "read_buffer_size": 256, "write_timeout": "60s"}
}`
)

func (b *Bench) centrifugo(ctx context.Context) string {
	folder := b.tool("centrifugo-" + centrifugoVersion)
	program := filepath.Join(folder, "centrifugo")
	if _, err := os.Stat(program); err != nil {
		log.Print("building Centrifugo, once")
		runGo(ctx, []string{"GOBIN=" + folder}, "install", "github.com/centrifugal/centrifugo/v6@"+centrifugoVersion)
	}
	return program
}

func startCentrifugo(ctx context.Context, b *Bench, load pushLoad) pusher {
	address, key, config := freeAddress(), ident.Random(), filepath.Join(b.folder(), "config.json")
	host, port, _ := net.SplitHostPort(address)
	check(os.WriteFile(config, fmt.Appendf(nil, centrifugoConfig, host, port, key), 0o600))
	channel := func(n int) string { return fmt.Sprintf("o%05d", n) }
	// Centrifugo wraps what it is given, so it is given less.
	dataBytes := load.frameBytes - frameHeaderBytes - len(`{"channel":"o00000","pub":{"data":}}`)
	urls := load.urls(func(n int) string {
		token := must(jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": channel(n), "channels": []string{channel(n)}}).SignedString([]byte(key)))
		return "ws://" + address + "/connection/uni_websocket?cf_connect=" + url.QueryEscape(`{"token":"`+token+`"}`)
	})
	p := launch(ctx, address, nil, b.centrifugo(ctx), "--config", config)
	return pusher{process: p, urls: urls, publish: func(first int) {
		for from := 0; from < load.sockets; from += centrifugoBatch {
			body := []byte(`{"commands":[`)
			for n := from; n < min(from+centrifugoBatch, load.sockets); n++ {
				body = fmt.Appendf(body, `{"publish":{"channel":%q,"data":`, channel(n))
				body = append(appendFiller(body, first+n, dataBytes), "}},"...)
			}
			answer := post(ctx, p.url()+"/api/batch", key, bytes.NewReader(append(body[:len(body)-1], "]}"...)))
			insist(!bytes.Contains(answer, []byte(`"error"`)), "Centrifugo answered %.200s", answer)
		}
	}}
}
