package e2e

import (
	"fmt"
	"strings"
	"testing"
)

// Run holds a service to the contract. Each case has users of its own.
func Run(t *testing.T, target Target) {
	for _, c := range []struct {
		name string
		run  func(*testing.T, Target)
	}{
		{"files reach every provider", filesReachEveryProvider},
		{"linked delivery gives the inline parts", linkedMatchesInline},
		{"reads are rendered once", readsAreStable},
		{"a large answer arrives whole", largeAnswerArrivesWhole},
		{"bad ids become notes", badIDsBecomeNotes},
		{"whatever a model writes is a note at worst", toolCallsNeverFail},
		{"an upload binds its size and works once", uploadIsBound},
		{"a resumable file goes in parts", fileGoesInParts},
		{"parts are confined as their file is", partsAreConfined},
		{"bad files are refused", badFilesAreRefused},
		{"a model refuses what it cannot use", modelRefuses},
		{"content is stored once", contentIsStoredOnce},
		{"a create can be repeated", createIsRepeatable},
		{"names stay text", namesStayText},
		{"a fork keeps its files", forkKeepsItsFiles},
		{"a listing comes in pages", listingIsPaged},
		{"a message has a limit", messageHasALimit},
		{"an erased user starts afresh", erasedUserStartsAfresh},
		{"a chat has several authors", chatHasSeveralAuthors},
		{"any author deletes a shared chat", anyAuthorDeletesTheChat},
		{"a project lends its library", projectLendsItsLibrary},
		{"a user's files are listed and counted", filesAreListedAndCounted},
		{"a token has lower limits", tokenHasLowerLimits},
		{"a quota holds under a race", quotaHoldsUnderARace},
		{"a record has its text and its thumbnail", recordHasTextAndThumbnail},
		{"every route checks its caller", everyRouteChecksItsCaller},
		{"user ids are taken as sent", userIDsAreTakenAsSent},
		{"a token is confined", tokenIsConfined},
		{"bad requests name their field", badRequestsNameTheirField},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, target) })
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %.300s, want %.300s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from %.600q", want, text)
		}
	}
}
