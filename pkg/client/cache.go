package client

import (
	"container/list"
	"sync"
)

// cacheKey includes the user. Otherwise a fast response would reveal to one user that another
// has the same file.
type cacheKey struct {
	user, sha256 string
	// shared marks content from a request that named other owners. It may belong to any of
	// them, so erasing any user drops it.
	shared bool
}

type cacheEntry struct {
	key  cacheKey
	data []byte
}

// cost counts the bookkeeping too, so that many small entries are bounded.
func (e cacheEntry) cost() int64 { return int64(cap(e.data)) + 256 }

// cache keeps the most recently used blobs, up to a number of bytes.
type cache struct {
	mu      sync.Mutex
	free    int64
	limit   int64
	recent  list.List // of cacheEntry, newest first
	entries map[cacheKey]*list.Element
}

func newCache(limit int64) *cache {
	return &cache{free: limit, limit: limit, entries: map[cacheKey]*list.Element{}}
}

func (c *cache) get(key cacheKey) ([]byte, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	element, ok := c.entries[key]
	if !ok {
		return nil, false
	}
	c.recent.MoveToFront(element)
	return element.Value.(cacheEntry).data, true
}

func (c *cache) put(key cacheKey, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := cacheEntry{key, data}
	if c.entries[key] != nil || entry.cost() > c.limit {
		return
	}
	for entry.cost() > c.free {
		c.remove(c.recent.Back())
	}
	c.entries[key] = c.recent.PushFront(entry)
	c.free -= entry.cost()
}

func (c *cache) forget(user string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for key, element := range c.entries {
		if key.user == user || key.shared {
			c.remove(element)
		}
	}
}

func (c *cache) remove(element *list.Element) {
	entry := c.recent.Remove(element).(cacheEntry)
	delete(c.entries, entry.key)
	c.free += entry.cost()
}
