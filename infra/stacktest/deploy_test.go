//go:build aws

package stacktest_test

import (
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/attache/attache/internal/cloud/cloudtest"
)

// `make test-aws` synthesizes both: one with no settings, and one with every
// optional resource.
const (
	defaultAssembly = "../../cdk.out"
	optionsAssembly = "../../cdk.out/options"
	templateFile    = "Attache.template.json"
)

func TestCfnLint(t *testing.T) {
	for _, assembly := range []string{defaultAssembly, optionsAssembly} {
		// conda-forge's own script for cfn-lint names an entry point that is gone.
		script, err := exec.LookPath("cfn-lint")
		if err != nil {
			t.Fatal(err)
		}
		// W3005 is a DependsOn that a Ref already implies. The CDK writes those.
		run(t, cloudtest.Command(t, cloudtest.Nowhere, filepath.Join(filepath.Dir(script), "python"),
			"-c", "from cfnlint.runner import main; main()", "--ignore-checks", "W3005", "--template", filepath.Join(assembly, templateFile)))
	}
}

// moto passes over the HTTP API, the secret, the alarms and the notification. What this
// shows is that the assets publish and the rest can be created in order.
func TestDeployToMoto(t *testing.T) {
	moto := cloudtest.Moto(t)
	reply, err := http.Post(moto+"/moto-api/config", "application/json", strings.NewReader(`{"lambda": {"use_docker": false}}`))
	must(t, err)
	must(t, reply.Body.Close())

	for _, args := range [][]string{
		{"bootstrap", "aws://" + cloudtest.Account + "/" + cloudtest.Region},
		{"deploy", "--require-approval", "never"},
	} {
		cdk := cloudtest.Command(t, moto, "cdk", append(args, "--app", defaultAssembly, "--no-notices")...)
		cdk.Env = append(cdk.Env, "CDK_DISABLE_CLI_TELEMETRY=true", "CDK_DISABLE_VERSION_CHECK=true",
			"AWS_ENDPOINT_URL_S3_FOR_CLOUDFORMATION="+strings.Replace(moto, "127.0.0.1", "localhost", 1))
		run(t, cdk)
	}

	// moto gives no outputs for a change set, so the storage is counted.
	aws := cloudtest.Config(moto)
	buckets, err := s3.NewFromConfig(aws).ListBuckets(t.Context(), nil)
	must(t, err)
	tables, err := dynamodb.NewFromConfig(aws).ListTables(t.Context(), nil)
	must(t, err)
	// One of the buckets is the CDK's own.
	if len(buckets.Buckets) != 2 || len(tables.TableNames) != 1 {
		t.Errorf("deployed %d buckets and %d tables", len(buckets.Buckets), len(tables.TableNames))
	}
}

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
