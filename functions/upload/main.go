// Command upload is the Lambda function behind every call but expand.
package main

import (
	"github.com/attache/attache/internal/api"
	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/cloud/gateway"
)

func main() {
	f := cloud.New()
	calls := api.New(f.Deps, f.APIKeys(), api.UploadRoutes)
	f.Serve(gateway.Handler(calls, nil))
}
