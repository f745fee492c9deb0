// Package sdktest holds only tests. They decode parts into the request types of
// the providers' own Go SDKs, and check what each SDK then sends to a loopback
// server. The SDKs are slow to compile, so the tests need the build tag sdk.
package sdktest
