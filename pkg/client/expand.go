package client

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/attache/attache/pkg/wire"
)

// Expand turns the references of a whole history into request parts for one
// model. It waits for files that are being worked on, and a bad file does not
// fail it.
//
// The parts that it returns are complete. Unless req asks for inline delivery,
// content is fetched by hash and cached, so a turn downloads only what is new.
// A file whose content the service has lost becomes a note either way.
func (c *Client) Expand(ctx context.Context, req wire.ExpandRequest) (*wire.Expansion, error) {
	req.Delivery = cmp.Or(req.Delivery, wire.DeliveryLinked)
	if req.Refs == nil {
		req.Refs = []wire.Ref{}
	}
	for {
		expansion, err := c.askExpand(ctx, req)
		if err != nil {
			return nil, err
		}
		doubted, err := c.fill(ctx, req, expansion)
		if err != nil {
			return nil, fmt.Errorf("fetching a file's content: %w", err)
		}
		if len(doubted) == 0 {
			return expansion, nil
		}
		req.Verify = slices.Concat(req.Verify, doubted)
	}
}

// askExpand returns the service's answer, which may have blobs left out.
func (c *Client) askExpand(ctx context.Context, req wire.ExpandRequest) (*wire.Expansion, error) {
	var answer expandAnswer
	var err error
	if c.invoke != nil {
		err = c.invokeExpand(ctx, req, &answer)
	} else {
		err = c.call(ctx, http.MethodPost, "/v1/expand", req, &answer)
	}
	if err != nil {
		return nil, err
	}

	expansion := &answer.Expansion
	if answer.ResultURL != "" {
		stored, err := c.download(ctx, answer.ResultURL, nil)
		if err != nil {
			return nil, fmt.Errorf("fetching the stored answer: %w", err)
		}
		if err := decode(stored, expansion); err != nil {
			return nil, err
		}
	}
	if len(expansion.Items) != len(req.Refs) {
		return nil, fmt.Errorf("the answer has %d items for %d references", len(expansion.Items), len(req.Refs))
	}
	return expansion, nil
}

// expandAnswer holds one of its three embedded types. Only a direct invocation,
// which has no HTTP status, gives a Problem this way.
type expandAnswer struct {
	wire.Expansion
	wire.StoredExpansion
	wire.Problem
}

func (c *Client) invokeExpand(ctx context.Context, req wire.ExpandRequest, answer *expandAnswer) error {
	payload, err := json.Marshal(struct {
		wire.ExpandRequest
		User string `json:"user"`
	}{req, c.user})
	if err != nil {
		return err
	}
	return c.retry(ctx, func(bool) error {
		result, err := c.invoke(ctx, payload)
		if err != nil {
			return err
		}
		*answer = expandAnswer{}
		if err := decode(result, answer); err != nil || answer.Code == "" {
			return err
		}
		return &answer.Problem
	})
}

// ReadRef is the reference that answers a model's call of read_attachment, for
// the tool result in message number turn. Whatever the model wrote, Expand
// answers it: a mistake becomes a note that says how to correct it.
func ReadRef(turn int, arguments []byte) wire.Ref {
	var read map[string]any
	if json.Unmarshal(arguments, &read) != nil || read == nil {
		read = map[string]any{} // never nil: that would attach whichever file the model named
	}
	id, _ := read["id"].(string)
	delete(read, "id")
	return wire.Ref{ID: id, Turn: turn, In: wire.InToolResult, Read: read}
}
