package e2e

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"mime"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/wire"
	"github.com/attache/attache/samples"
)

func uploadIsBound(t *testing.T, target Target) {
	user := target.NewUser(t)
	record := user.Create(wire.CreateRequest{Name: "a.txt", Size: 5})
	equal(t, "the status", record.Status, wire.Pending)

	user.Put(record, []byte("longer")).Want(http.StatusForbidden)
	user.Put(record, []byte("four")).Want(http.StatusForbidden)
	if status := Fetch(t, "PUT", record.Upload.URL, nil, []byte("plain")).Status; status/100 != 4 {
		t.Errorf("a PUT without If-None-Match gets %d", status)
	}
	user.Put(record, []byte("first")).Want(http.StatusOK)
	user.Put(record, []byte("again")).Want(http.StatusPreconditionFailed)
	equal(t, "the download", string(Fetch(t, "GET", user.Wait(record.ID).DownloadURL, nil, nil).Body), "first")
}

// hugeHeader is a PNG whose header claims 400 million pixels.
func hugeHeader(t *testing.T) []byte {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		t.Fatal(err)
	}
	data := file.Bytes()
	binary.BigEndian.PutUint64(data[16:], 20_000<<32|20_000)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

func badFilesAreRefused(t *testing.T, target Target) {
	user := target.NewUser(t)
	for _, c := range []struct {
		req    wire.CreateRequest
		status int
		code   media.Code
	}{
		{wire.CreateRequest{Name: "empty.png"}, http.StatusUnprocessableEntity, media.EmptyFile},
		{wire.CreateRequest{Name: "big.JPG", Size: 100_000_001}, http.StatusRequestEntityTooLarge, media.TooLarge},
		{wire.CreateRequest{Name: "vast", Size: 1 << 40}, http.StatusRequestEntityTooLarge, media.TooLarge},
	} {
		contains(t, user.Call("POST", "/v1/attachments", c.req).Problem(c.status, string(c.code)).Detail, c.req.Name)
	}
	for _, c := range []struct {
		name string
		data []byte
		code media.Code
	}{
		{"cut.jpg", samples.Photo[:len(samples.Photo)/2], media.Corrupt},
		{"junk.pdf", []byte("%PDF-1.7\n\x00\x01\x02 and no more"), media.Corrupt},
		{"bomb.png", hugeHeader(t), media.TooManyPixels},
		{"padded", append(bytes.Clone(samples.Report), make([]byte, 32_000_000)...), media.TooLarge},
	} {
		record := user.Send(wire.CreateRequest{Name: c.name}, c.data)
		if record.Status != wire.Rejected || record.Error.Code != c.code || record.DownloadURL != "" {
			t.Fatalf("%s is %s with %+v, want %s", c.name, record.Status, record.Error, c.code)
		}
		contains(t, record.Error.Message, c.name+": ")
	}
	equal(t, "the type of a misnamed photo", user.Upload("photo.png", samples.Photo).MIME, "image/jpeg")
}

func modelRefuses(t *testing.T, target Target) {
	const textOnly = "bedrock/amazon.nova-micro-v1:0"
	user := target.NewUser(t)
	user.Call("POST", "/v1/attachments", wire.CreateRequest{Name: "a.jpg", Size: 9, Model: textOnly}).
		Problem(http.StatusUnsupportedMediaType, string(media.UnsupportedMedia))
	disguised := user.Send(wire.CreateRequest{Name: "a.txt", Model: textOnly}, samples.Photo)
	if disguised.Error == nil || disguised.Error.Code != media.UnsupportedMedia {
		t.Errorf("a photo under another name is %s with %+v", disguised.Status, disguised.Error)
	}
	report := user.Send(wire.CreateRequest{Name: "report.pdf", Model: textOnly}, samples.Report)
	equal(t, "the summary", report.Summary, "report.pdf, 2 pages, "+media.FormatSize(report.Size))
	for model, want := range map[string]wire.As{textOnly: wire.AsText, Claude: wire.AsNative} {
		record := Decode[wire.Attachment](user.Get(report.ID+"?model="+url.QueryEscape(model)), http.StatusOK)
		equal(t, "the delivery to "+model, record.Delivery.As, want)
	}
	for _, separator := range []string{",", "&fallbacks="} {
		query := "?wait=0.5&model=" + Claude + "&fallbacks=" + Claude + separator + textOnly
		equal(t, "the delivery with "+query, Decode[wire.Attachment](user.Get(report.ID+query), http.StatusOK).Delivery.As, wire.AsText)
	}
}

func contentIsStoredOnce(t *testing.T, target Target) {
	user, data := target.NewUser(t), []byte("a,b\n1,2\n")
	first, second := user.Upload("first.txt", data), user.Upload("second.csv", data)
	object := func(record wire.Attachment) string { path, _, _ := strings.Cut(record.DownloadURL, "?"); return path }
	equal(t, "the second upload's object", object(second), object(first))
	equal(t, "the second upload's type", second.MIME, "text/csv")

	known := wire.CreateRequest{Name: "third.txt", Size: first.Size, SHA256: strings.ToUpper(first.SHA256)}
	third := user.Create(known)
	if third.Status != wire.Ready || third.Upload != nil || third.ID == first.ID {
		t.Errorf("known content gives %+v", third)
	}
	user.Call("DELETE", "/v1/attachments/"+first.ID, nil).Want(http.StatusNoContent)
	equal(t, "the download", string(Fetch(t, "GET", user.Wait(third.ID).DownloadURL, nil, nil).Body), string(data))

	// A hash alone reveals nothing to another user, or to another conversation.
	for _, stranger := range []Caller{target.NewUser(t), user.Browser(wire.TokenRequest{Conversation: "elsewhere"})} {
		liar := stranger.Send(known, []byte("x,y\n3,4\n"))
		if liar.Status != wire.Rejected || liar.Error.Code != media.Corrupt {
			t.Errorf("a false hash gives %+v", liar)
		}
	}
}

func createIsRepeatable(t *testing.T, target Target) {
	user := target.NewUser(t)
	req := wire.CreateRequest{Name: "a.txt", Size: 1, RequestID: "0123456789abcdef"}
	equal(t, "the repeat's id", user.Create(req).ID, user.Create(req).ID)
	req.Size++
	user.Call("POST", "/v1/attachments", req).Problem(http.StatusUnprocessableEntity, wire.CodeInvalidRequest)

	// An edited file may keep its name and size, both before and after the first is ready.
	hash := func(text string) string { return media.NewObject([]byte(text), "").SHA256 }
	req = wire.CreateRequest{Name: "b.txt", Size: 1, SHA256: hash("1"), RequestID: "fedcba9876543210"}
	first, edited := user.Create(req), req
	edited.SHA256 = hash("2")
	user.Call("POST", "/v1/attachments", edited).Problem(http.StatusUnprocessableEntity, wire.CodeInvalidRequest)
	user.Put(first, []byte("1"))
	user.Wait(first.ID)
	user.Call("POST", "/v1/attachments", edited).Problem(http.StatusUnprocessableEntity, wire.CodeInvalidRequest)
	equal(t, "the repeat's id", user.Create(req).ID, first.ID)
}

func namesStayText(t *testing.T, target Target) {
	user := target.NewUser(t)
	for name, saved := range map[string]string{
		"報告　2027 + résumé.html":               "報告　2027 + résumé.html",
		"../a\"b\r\nSet-Cookie: x</file>.svg": `.._a"b__Set-Cookie: x<_file>.svg`,
		strings.Repeat("ж", 1000) + ".txt":    strings.Repeat("ж", 125) + ".txt",
	} {
		record := user.Upload(name, []byte(`<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></file></svg>`))
		equal(t, "the name", record.Name, name)
		download := Fetch(t, "GET", record.DownloadURL, nil, nil).Want(http.StatusOK)
		disposition, params, err := mime.ParseMediaType(download.Header.Get("Content-Disposition"))
		if err != nil || disposition != "attachment" || params["filename"] != saved {
			t.Errorf("the download is %s %q (error: %v), want %q", disposition, params, err, saved)
		}
		equal(t, "the download's type", download.Header.Get("Content-Type"), "application/octet-stream")
		equal(t, "the number of closing tags", strings.Count(Open(t, user.Expand(Request(record.ID)).Items[0]).Text, "</file>"), 1)
	}
}
