package embedded

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/middleware"
	"github.com/gofiber/fiber/v3"
	"github.com/versity/versitygw/auth"
	"github.com/versity/versitygw/backend/meta"
	"github.com/versity/versitygw/backend/posix"
	"github.com/versity/versitygw/s3api"
	"github.com/versity/versitygw/s3api/middlewares"
	"github.com/versity/versitygw/s3err"
	"github.com/versity/versitygw/s3response"

	"github.com/attache/attache/internal/store/bucket"
)

const (
	bucketName = "files"
	accessKey  = "attache"
	region     = "us-east-1"
	// socket is relative to the gateway's root, which becomes the working
	// directory: a socket's whole path may have only about 100 bytes.
	socket = "../s3.sock"
	// mostConnections is far above what one process's callers reach.
	mostConnections = 10_000
)

// gateway is an S3 server in this process, which keeps objects as plain files.
// It listens on a socket inside the data folder, not on a port.
type gateway struct {
	server    *s3api.S3ApiServer
	transport *http.Transport
	bucket    *bucket.Bucket
}

// startGateway calls created with the key of each new object.
func startGateway(root, secret string, created func(key string)) (*gateway, error) {
	if err := os.MkdirAll(filepath.Join(root, bucketName), 0o700); err != nil {
		return nil, err
	}
	// The table's lock has already made this the folder's only process.
	options := posix.PosixOpts{ForceNoObjLockFile: true, DataIntegrityEtag: true, CopyObjectThreshold: 1}
	options.SetNewDirPerm(0o700)
	options.SetNewFilePerm(0o600)
	files, err := posix.New(root, existence{}, options)
	if err != nil {
		return nil, err
	}
	// What an earlier process was receiving when it was killed.
	if err := os.RemoveAll(filepath.Join(bucketName, posix.MetaTmpDir)); err != nil {
		return nil, err
	}

	listening := make(chan error, 2)
	account := auth.Account{Access: accessKey, Secret: secret, Role: auth.RoleAdmin}
	server, err := s3api.New(backend{files, created}, middlewares.RootUserConfig{Access: accessKey, Secret: secret},
		region, auth.NewIAMServiceSingle(account), nil, nil, nil, nil,
		s3api.WithQuiet(), s3api.WithKeepAlive(), s3api.WithDisableACL(), s3api.WithSocketPerm(0o600), s3api.WithMiddleware("/", drain),
		s3api.WithConcurrencyLimiter(mostConnections, mostConnections), s3api.WithOnListen(func() { listening <- nil }))
	if err != nil {
		return nil, err
	}
	go func() { listening <- server.ServeMultiPort([]string{socket}) }()
	if err := <-listening; err != nil {
		return nil, fmt.Errorf("start the S3 gateway: %w", err)
	}

	transport := &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
		MaxIdleConnsPerHost: 64,
		DisableCompression:  true,
	}
	// Built from options alone, so that no AWS configuration is ever looked for.
	client := s3.New(s3.Options{
		Region: region, BaseEndpoint: aws.String("http://localhost"), UsePathStyle: true,
		Credentials: credentials.NewStaticCredentialsProvider(accessKey, secret, ""),
		HTTPClient:  &http.Client{Transport: transport},
		APIOptions:  []func(*middleware.Stack) error{leaveBodyUnsigned},
	})
	return &gateway{server, transport, bucket.New(client, bucketName)}, nil
}

// leaveBodyUnsigned saves hashing each object twice on its way through a socket
// that is private to this process's user.
func leaveBodyUnsigned(stack *middleware.Stack) error {
	return v4.SwapComputePayloadSHA256ForUnsignedPayloadMiddleware(stack)
}

// drain reads a refused upload to its end. The gateway would hang up on it, and
// the proxy, still writing, would report that in place of the refusal.
func drain(c fiber.Ctx) error {
	err := c.Next()
	if body := c.Request().BodyStream(); body != nil && c.Request().Header.ContentLength() > 0 {
		_, _ = io.Copy(io.Discard, body) // a broken body has no one left to answer
	}
	return err
}

func (g *gateway) close() error {
	g.transport.CloseIdleConnections()
	return g.server.ShutDown()
}

// backend adds to the file backend what S3 promises: an object is whole and on
// disk before it is acknowledged, and then raises an event.
type backend struct {
	*posix.Posix
	created func(key string)
}

func (b backend) PutObject(ctx context.Context, in s3response.PutObjectInput) (s3response.PutObjectOutput, error) {
	out, err := b.PutObjectWithPostFunc(ctx, in, func(staged *os.File) error {
		info, err := staged.Stat()
		if err != nil {
			return err
		}
		if info.Size() != aws.ToInt64(in.ContentLength) {
			return s3err.GetAPIError(s3err.ErrIncompleteBody)
		}
		return staged.Sync()
	})
	if err == nil {
		b.created(strings.Clone(*in.Key)) // the key points into a buffer that the server reuses
	}
	return out, err
}

// existence stores no metadata. The backend takes an ETag as proof that an
// object exists, and one that is stored apart from the file could, after a
// crash, refuse an upload whose bytes were never kept.
type existence struct{ meta.NoMeta }

func (existence) RetrieveAttribute(_ *os.File, bucket, object, attribute string) ([]byte, error) {
	if attribute != "etag" {
		return nil, meta.ErrNoSuchKey
	}
	info, err := os.Stat(filepath.Join(bucket, object))
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return nil, meta.ErrNoSuchKey
	}
	return []byte(`"written-once"`), err
}
