package picturetest

import (
	"testing"

	"golang.org/x/sys/cpu"
)

// NeedKernels skips a test that compares assembly with its plain twin, where
// only the twin would run.
func NeedKernels(tb testing.TB) {
	tb.Helper()
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		tb.Skip("the assembly needs AVX2 and BMI2")
	}
}
