package archive

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// rank says how much a file tells about an archive. The lowest tells most.
type rank int

const (
	readme rank = iota
	manifest
	entryPoint
	content
	documentation
	test
	asset
	incidental
	generated
	listedOnly
)

// These lists are in lower case, with a space on each side of every word.
const (
	toolFolders = " .git .hg .svn node_modules bower_components __pycache__ .venv venv site-packages .tox .mypy_cache .pytest_cache " +
		".ruff_cache .ipynb_checkpoints .gradle .idea .vs .next .nuxt .terraform .cache .yarn .dart_tool .ssh .aws .gnupg __macosx $recycle.bin .trashes "
	generatedFolders = " vendor third_party pods dist build out target obj coverage generated "
	testFolders      = " test tests __tests__ spec e2e testdata fixtures "
	documentFolders  = " doc docs example examples samples "

	litterNames = " .ds_store thumbs.db desktop.ini package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json go.sum go.work.sum package.resolved .terraform.lock.hcl "
	// People pack these by accident, and would not want them sent unasked.
	secretNames   = " .env .netrc .npmrc .pypirc .git-credentials id_rsa id_dsa id_ecdsa id_ed25519 "
	manifestNames = " go.mod package.json pyproject.toml setup.py requirements.txt cargo.toml pom.xml build.gradle build.gradle.kts gemfile " +
		"composer.json cmakelists.txt makefile dockerfile docker-compose.yml compose.yaml package.swift pubspec.yaml mix.exs "
	entryStems      = " main index app __main__ lib program "
	incidentalStems = " license licence copying notice authors changelog code_of_conduct "

	unsentExtensions = " .lock .lockb .pem .key .p12 .pfx .jks .keystore .tfstate .map .swp " +
		".exe .dll .so .dylib .a .lib .o .obj .pdb .class .jar .war .pyc .pyo .pyd .wasm .node .rlib .bin .apk .ipa .msi .dmg .iso .deb .rpm .whl " +
		".ttf .otf .woff .woff2 .eot .ico .icns .db .sqlite .sqlite3 .pkl .npy .npz .pt .onnx .safetensors .h5 .mo "
	assetExtensions = " .png .jpg .jpeg .gif .webp .heic .avif .bmp .tif .tiff .svg .mp3 .wav .m4a .ogg .flac .mp4 .mov .webm .zip .tar .gz .tgz .7z "
)

func among(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

func byUse(a, b *entry) int {
	if a.rank != b.rank {
		return int(a.rank - b.rank)
	}
	return cmp.Or(strings.Count(a.path, "/")-strings.Count(b.path, "/"), cmp.Compare(a.path, b.path))
}

// rankEntries ignores the folders that hold every entry, since someone who packs
// only "dist" is asking about its files.
func rankEntries(entries []*entry) {
	root := commonFolder(entries)
	for _, e := range entries {
		inner := strings.TrimPrefix(e.path, root)
		if folder := toolFolder(inner); folder != "" {
			e.toolFolder = strings.TrimSuffix(e.path, inner) + folder
		}
		switch {
		case e.toolFolder != "", e.link != "", e.size == 0, e.slow:
			e.rank = listedOnly
		default:
			e.rank = rankOf(strings.ToLower(inner))
		}
	}
}

// commonFolder does not count the folder that macOS adds beside any other.
func commonFolder(entries []*entry) string {
	common, found := "", false
	for _, e := range entries {
		if strings.HasPrefix(e.path, "__MACOSX/") {
			continue
		}
		if !found {
			common, _ = path.Split(e.path)
			found = true
		}
		for !strings.HasPrefix(e.path, common) {
			common, _ = path.Split(strings.TrimSuffix(common, "/"))
		}
	}
	return common
}

// toolFolder returns the path up to and with the first folder of a tool, or "".
func toolFolder(file string) string {
	end := 0
	for segment := range strings.SplitAfterSeq(file, "/") {
		end += len(segment)
		if name, isFolder := strings.CutSuffix(segment, "/"); isFolder && among(toolFolders, strings.ToLower(name)) {
			return file[:end]
		}
	}
	return ""
}

func rankOf(file string) rank {
	folders := strings.Split(file, "/")
	name, folders := folders[len(folders)-1], folders[:len(folders)-1]
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	under := func(list string) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return among(list, folder) })
	}
	switch {
	case among(litterNames, name), among(unsentExtensions, extension), isSecret(name),
		strings.HasPrefix(name, "._"), strings.HasPrefix(name, "~$"), strings.Contains(name, ".so."):
		return listedOnly
	case under(generatedFolders), hasSuffix(stem, ".min", ".pb", "_pb2", ".generated", "_generated", "_gen", ".g", ".designer"), extension == ".snap":
		return generated
	case file[0] == '.', name[0] == '.', among(incidentalStems, stem):
		return incidental
	case among(assetExtensions, extension):
		return asset
	case under(testFolders), strings.HasPrefix(stem, "test_"), hasSuffix(stem, "_test", ".test", ".spec", "_spec"):
		return test
	case under(documentFolders):
		return documentation
	case stem == "readme" && len(folders) == 0:
		return readme
	case (among(manifestNames, name) || extension == ".csproj") && len(folders) <= 1:
		return manifest
	case among(entryStems, stem) && len(folders) <= 2:
		return entryPoint
	}
	return content
}

func isSecret(name string) bool {
	return among(secretNames, name) || strings.HasPrefix(name, ".env.") && !hasSuffix(name, ".example", ".sample", ".template")
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
