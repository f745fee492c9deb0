// Command prune is the Lambda function that deletes, on a schedule, what is due.
package main

import (
	"github.com/attache/attache/internal/cloud"
	"github.com/attache/attache/internal/cloud/invoke"
	"github.com/attache/attache/internal/cloud/transcribe"
)

func main() {
	f := cloud.NewWithoutModels()
	f.Runner = invoke.New(f)
	f.SpeechJobs = transcribe.New(f)
	f.Serve(cloud.Prune(f))
}
