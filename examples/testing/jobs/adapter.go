package jobs

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/odds/odds/mbt"
)

// A client serves a new Service on loopback for each test, and talks HTTP to it.
type client struct {
	fault   string
	server  *httptest.Server
	service atomic.Pointer[Service]
	replies []mbt.Event
	pace    *rand.Rand // if set, it moves the worker
	stop    context.CancelFunc
}

func newClient(fault string) *client {
	c := &client{fault: fault, stop: func() {}}
	c.service.Store(NewService(fault))
	c.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { c.service.Load().ServeHTTP(w, r) }))
	return c
}

// Adapter runs a Service whose worker is a goroutine with a clock of its own.
func Adapter(fault string) mbt.Adapter {
	c := newClient(fault)
	ctx, stop := context.WithCancel(context.Background())
	c.stop = stop
	go func() {
		for ctx.Err() == nil {
			time.Sleep(rand.N(2 * time.Millisecond))
			c.service.Load().Work()
		}
	}()
	return c
}

// PacedAdapter moves the worker before one request in four, so that a seed repeats a run.
func PacedAdapter(seed uint64, fault string) mbt.Adapter {
	c := newClient(fault)
	c.pace = rand.New(rand.NewPCG(seed, 1))
	return c
}

func (c *client) Reset(context.Context) error {
	c.service.Store(NewService(c.fault))
	c.replies = nil
	return nil
}

var routes = map[string]struct{ method, path string }{
	"submit": {http.MethodPost, "/jobs"},
	"status": {http.MethodGet, "/jobs/{id}"},
	"cancel": {http.MethodPost, "/jobs/{id}/cancel"},
	"delete": {http.MethodDelete, "/jobs/{id}"},
}

var bareReplies = map[int]string{
	http.StatusNoContent: "ok", http.StatusNotFound: "unknown", http.StatusConflict: "conflict", http.StatusTooManyRequests: "full",
}

func (c *client) Send(ctx context.Context, input mbt.Event) error {
	if c.pace != nil && c.pace.IntN(4) == 0 {
		c.service.Load().Work()
	}
	route := routes[input.Action]
	if input.Action != "submit" {
		route.path = strings.Replace(route.path, "{id}", url.PathEscape(input.Text("id")), 1)
	}
	request, err := http.NewRequestWithContext(ctx, route.method, c.server.URL+route.path, nil)
	if err != nil {
		return err
	}
	response, err := c.server.Client().Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	switch status := response.StatusCode; {
	case err != nil:
		return err
	case status == http.StatusCreated:
		c.replies = append(c.replies, mbt.NewEvent("created", mbt.With("id", string(body))))
	case status == http.StatusOK:
		c.replies = append(c.replies, mbt.NewEvent("is", mbt.With("phase", string(body))))
	case bareReplies[status] != "":
		c.replies = append(c.replies, mbt.NewEvent(bareReplies[status]))
	default:
		return fmt.Errorf("%s: %s", response.Status, body)
	}
	return nil
}

// Receive need not wait, since HTTP says nothing unasked.
func (c *client) Receive(context.Context, time.Duration) (mbt.Event, error) {
	if len(c.replies) == 0 {
		return mbt.NewEvent(mbt.Silence), nil
	}
	reply := c.replies[0]
	c.replies = c.replies[1:]
	return reply, nil
}

func (c *client) Close() error {
	c.stop()
	c.server.Close()
	return nil
}
