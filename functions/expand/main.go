// Command expand is the Lambda function behind POST /v1/expand. It can also be
// invoked directly, under IAM.
package main

import (
	"github.com/attache/attache/internal/api"
	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/cloud/gateway"
	"github.com/attache/attache/internal/cloud/invoke"
)

func main() {
	f := cloud.New()
	f.Runner = invoke.New(f)
	calls := api.New(f.Deps, f.APIKeys(), api.ExpandRoutes)
	f.Serve(gateway.Handler(calls, calls.Invoke))
}
