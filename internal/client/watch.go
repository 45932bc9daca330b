package client

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/golang-jwt/jwt/v5"

	"upnext/server/api/wire"
)

// Watcher is an open socket to one order.
type Watcher struct{ conn *websocket.Conn }

// Watch opens an order's socket.
func (c Client) Watch(ctx context.Context, id string) (*Watcher, error) {
	conn, _, err := websocket.Dial(ctx, strings.Replace(c.URL, "http", "ws", 1)+"/ws/orders/"+id, nil) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, err
	}
	return &Watcher{conn}, nil
}

// Next waits for the next status, and skips frames of other types. If ctx ends, the socket closes.
func (w *Watcher) Next(ctx context.Context) (wire.Status, error) {
	for {
		var status wire.Status
		_, frame, err := w.conn.Read(ctx)
		if err == nil {
			err = json.Unmarshal(frame, &status)
		}
		if err != nil || status.Type == "order" {
			return status, err
		}
	}
}

// Close drops the socket.
func (w *Watcher) Close() { _ = w.conn.CloseNow() }

// CustomerToken signs a customer in, as a chain's own app would.
func CustomerToken(secret, customer string, expires time.Time) string {
	claims := jwt.RegisteredClaims{Subject: customer, ExpiresAt: jwt.NewNumericDate(expires)}
	token, _ := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret)) // An HMAC takes any bytes.
	return token
}
