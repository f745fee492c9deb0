package policy

import (
	"net/http"

	"github.com/attache/attache/pkg/wire"
)

// replyTokens is the room that ContextFor leaves for a reply.
const replyTokens = 2048

// ContextFor is a context size that holds the attached tokens, the rest of the request
// and a reply. It grows only by doubling, since Ollama reloads a model whenever the size
// changes.
func (p *Plan) ContextFor(attached int) int {
	size, most := int64(8192), p.Target.Quotas.ContextTokens
	for size < min(most, int64(max(2*attached, attached+p.restTokens+replyTokens))) {
		size *= 2
	}
	return int(min(size, most))
}

// checkOverflow fails a request from which the server would silently drop messages.
// Other servers refuse such a request themselves, by an exact count.
func (p *Plan) checkOverflow() error {
	total, most := int64(p.restTokens), p.Target.Quotas.ContextTokens
	for _, item := range p.Items {
		total += int64(item.Tokens)
	}
	if !p.Target.Abilities.DropsOverflow || p.restTokens == 0 || total <= most {
		return nil
	}
	return wire.NewProblem(http.StatusUnprocessableEntity, wire.CodeContextOverflow,
		"the chat takes about %d tokens without its files, which leaves them no room in a context of %d, and the server would silently drop the oldest messages; shorten the history, or raise limits.context_tokens",
		p.restTokens, most)
}
