package doctor

import (
	"context"
	"os/exec"

	"github.com/attache/attache/internal/config"
	"github.com/attache/attache/internal/engine"
	"github.com/attache/attache/internal/ocr"
)

// Machine reports on what only the service's own machine can know.
func Machine(ctx context.Context, settings config.Settings) (findings []Finding) {
	for _, program := range settings.Engines {
		path, _ := exec.LookPath(program) // the settings have found it
		findings = append(findings, Finding{Name: program, State: OK, Detail: path})
	}
	if settings.Has(config.Tesseract) {
		languages := Finding{Name: "languages", State: OK, Detail: settings.OCRLanguages}
		if _, err := ocr.New(settings.OCRLanguages, 1).Check(ctx); err != nil {
			languages = Finding{"languages", Failed, err.Error(), `"make engines" installs every language. On Debian, install a package such as tesseract-ocr-deu, and with Homebrew tesseract-lang.`}
		}
		findings = append(findings, languages)
	}
	if network, files := engine.Walls(); len(settings.Engines) > 0 {
		findings = append(findings,
			optional("seccomp", network, "blocks the engines' network access", "It needs Linux."),
			optional("Landlock", files, "blocks the engines' access to other files", "It needs Linux 5.13 or later, with Landlock enabled."))
	}
	return append(findings, optional("converter", settings.ConverterURL != "", "reads other formats; not tried here", "Set converter_url to an Apache Tika server."))
}

func optional(name string, on bool, detail, toGet string) Finding {
	if on {
		return Finding{Name: name, State: OK, Detail: detail}
	}
	return Finding{name, Off, detail, toGet}
}
