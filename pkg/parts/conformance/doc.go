// Package conformance holds only tests. They put the parts for random
// conversations into complete requests, and check those as each provider would.
//
// The checkers are written from the providers' documents and request schemas,
// and share nothing with the profiles, so a mistake must be made twice to pass.
package conformance
