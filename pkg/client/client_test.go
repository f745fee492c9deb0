package client_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/attache/attache/pkg/client"
	"github.com/attache/attache/pkg/wire"
)

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if problem, ok := errors.AsType[*wire.Problem](err); !ok || problem.Code != code {
		t.Errorf("got the error %v, want %s", err, code)
	}
}

func TestImportingItLinksLittleElse(t *testing.T) {
	out := must(exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output())(t)
	own := []string{"pkg/client", "pkg/wire", "pkg/media", "pkg/media/internal/ascii"}
	// The libraries are for concurrency, a file's type and base64.
	libraries := []string{"golang.org/x/sync/", "github.com/gabriel-vasile/mimetype", "github.com/segmentio/asm/", "golang.org/x/sys/cpu"}
	for path := range strings.FieldsSeq(string(out)) {
		isLibrary := slices.ContainsFunc(libraries, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
		if !isLibrary && !slices.Contains(own, strings.TrimPrefix(path, "github.com/attache/attache/")) {
			t.Errorf("it links %s", path)
		}
	}
}

func TestNewRefusesWhatCannotWork(t *testing.T) {
	token := func(context.Context) (string, error) { return "", nil }
	for _, config := range []client.Config{
		{APIKey: "k"},
		{URL: "localhost:8787", APIKey: "k"},
		{URL: "http://localhost:8787/#token=x", APIKey: "k"},
		{URL: "http://localhost:8787"},
		{URL: "http://localhost:8787", APIKey: "k", Token: token},
	} {
		if _, err := client.New(config); err == nil {
			t.Errorf("accepted %+v", config)
		}
	}
}

func TestAFilesWholeLife(t *testing.T) {
	c, ctx := newNetwork(t).client(t, "alice"), t.Context()
	for _, conversation := range []string{"plain", "a/b c#e&f", "..", "語"} {
		file := upload(t, c, "notes.txt", []byte("about "+conversation))
		attached := must(c.Attach(ctx, conversation, wire.AttachRequest{IDs: []string{file.ID}}))(t)
		listed := must(c.List(ctx, conversation))(t)
		if len(attached) != 1 || len(listed) != 1 || listed[0].ID != file.ID {
			t.Fatalf("%q: attached %v, listed %v", conversation, attached, listed)
		}
		if got := must(c.Get(ctx, file.Ref, claude))(t); got.Delivery == nil || got.Delivery.As != wire.AsText {
			t.Errorf("the delivery is %+v", got.Delivery)
		}
		if err := c.DeleteConversation(ctx, conversation); err != nil {
			t.Fatal(err)
		}
		_, err := c.Get(ctx, file.ID)
		wantCode(t, err, wire.CodeNotFound)
	}

	first, second := upload(t, c, "1.txt", []byte("one")), upload(t, c, "2.txt", []byte("two"))
	if err := errors.Join(c.Delete(ctx, first.ID), c.DeleteUser(ctx)); err != nil {
		t.Fatal(err)
	}
	_, err := c.Get(ctx, second.ID)
	wantCode(t, err, wire.CodeNotFound)
}

func TestListFollowsPages(t *testing.T) {
	n := newNetwork(t)
	c := n.client(t, "alice")
	const count = 130
	for i := range count {
		file := upload(t, c, fmt.Sprint(i, ".txt"), []byte("the same"))
		must(c.Attach(t.Context(), "c", wire.AttachRequest{IDs: []string{file.ID}}))(t)
	}
	ids := map[string]bool{}
	for _, file := range must(c.List(t.Context(), "c"))(t) {
		ids[file.ID] = true
	}
	if pages := len(n.requests("GET conversations")); len(ids) != count || pages < 2 {
		t.Errorf("%d files in %d pages", len(ids), pages)
	}
}

func TestUsersWithLikeNamesStayApart(t *testing.T) {
	c := newNetwork(t).client(t, "")
	users := []string{"zoë", "zo%C3%AB", "zoë ", " zoë", "a+b", "a b"}
	for _, owner := range users {
		file := upload(t, c.For(owner), "mine.txt", []byte("mine"))
		for _, user := range users {
			if _, err := c.For(user).Get(t.Context(), file.ID); (err == nil) != (user == owner) {
				t.Errorf("%q asks for a file of %q: %v", user, owner, err)
			}
		}
	}
}

func TestModel(t *testing.T) {
	c := newNetwork(t).client(t, "alice")
	model := must(c.Model(t.Context(), client.ModelQuery{Name: "openai/gpt-5", Format: wire.OpenAIChat, Fallbacks: []string{"openai/gpt-4o", "openai/gpt-4.1"}}))(t)
	if !model.Known || model.Format != wire.OpenAIChat || !strings.Contains(string(model.ReadTool), wire.ReadToolName) {
		t.Errorf("got %+v", model)
	}
	_, err := c.Model(t.Context(), client.ModelQuery{Name: "nowhere/model"})
	wantCode(t, err, wire.CodeInvalidRequest)
}

func TestAnExpiredTokenIsRenewedOnce(t *testing.T) {
	n := newNetwork(t)
	backend := n.client(t, "alice")
	file := upload(t, backend, "a.txt", []byte("a"))
	stale := must(backend.CreateToken(t.Context(), wire.TokenRequest{TTLSeconds: 1}))(t)
	time.Sleep(time.Until(stale.ExpiresAt) + 1100*time.Millisecond)

	var calls atomic.Int32
	n.config.APIKey = ""
	n.config.Token = func(ctx context.Context) (string, error) {
		if calls.Add(1) == 1 {
			return stale.Token, nil
		}
		token, err := backend.CreateToken(ctx, wire.TokenRequest{})
		return token.Token, err
	}
	browser := n.client(t, "")
	var group sync.WaitGroup
	for range 5 {
		group.Go(func() {
			if _, err := browser.Get(t.Context(), file.ID); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if calls.Load() != 2 {
		t.Errorf("the callback ran %d times", calls.Load())
	}

	n.config.Token = func(context.Context) (string, error) { return stale.Token, nil }
	_, err := n.client(t, "").Get(t.Context(), file.ID)
	wantCode(t, err, wire.CodeTokenExpired)
}

func TestWhatIsTriedAgain(t *testing.T) {
	n := newNetwork(t)
	n.config.Attempts = 2
	c := n.client(t, "alice")
	notReady := answerProblem(http.StatusConflict, wire.CodeNotReady, "0")
	outage := answerProblem(http.StatusServiceUnavailable, wire.CodeUnavailable, "0")
	gateway := func(status int) fault {
		return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			w.Header().Set("Location", "/v1/elsewhere")
			http.Error(w, `{"message":"from the gateway"}`, status)
		}
	}
	for _, test := range []struct {
		name   string
		faults []fault
		code   string
	}{
		{"an outage that ends", []fault{outage}, ""},
		{"an outage that lasts", []fault{outage, outage}, wire.CodeUnavailable},
		{"waiting uses up no attempt", []fault{notReady, notReady, notReady, outage}, ""},
		{"nor does a throttle", []fault{gateway(http.StatusTooManyRequests), gateway(http.StatusTooManyRequests), outage}, ""},
		{"a refusal", []fault{answerProblem(http.StatusForbidden, wire.CodeDisabled, "")}, wire.CodeDisabled},
		{"a redirect", []fault{gateway(http.StatusTemporaryRedirect)}, client.CodeUnexpectedAnswer},
	} {
		t.Run(test.name, func(t *testing.T) {
			n.spoil("POST expand", test.faults...)
			if _, err := c.Expand(t.Context(), history()); test.code != "" {
				wantCode(t, err, test.code)
			} else if err != nil {
				t.Error(err)
			}
		})
	}
	n.wantCount(t, "POST elsewhere", 0)
}

func TestRetryAfterIsKeptUntilTheContextEnds(t *testing.T) {
	n := newNetwork(t)
	n.spoil("POST expand", answerProblem(http.StatusConflict, wire.CodeNotReady, "20"))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	_, err := n.client(t, "alice").Expand(ctx, history())
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantCode(t, err, wire.CodeNotReady)
	n.wantCount(t, "POST expand", 1)
}

func TestADeleteWhoseAnswerIsLostSucceeds(t *testing.T) {
	n := newNetwork(t)
	c := n.client(t, "alice")
	file := upload(t, c, "a.txt", []byte("a"))
	n.spoil("DELETE attachments", dropAnswer)
	if err := c.Delete(t.Context(), file.ID); err != nil {
		t.Error(err)
	}
	n.wantCount(t, "DELETE attachments", 2)
}
