package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// table starts a Markdown table, under a heading and what is compared.
func table(title, method string, columns ...string) {
	fmt.Printf("\n### %s\n\n%s\n\n", title, strings.Join(strings.Fields(method), " "))
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// verdict states a target, and whether it is met.
func verdict(target string, met bool) string {
	if met {
		return target + ": met"
	}
	return target + ": **missed**"
}

func atLeast(ratio, target float64) string {
	return verdict(fmt.Sprintf("at least %gx", target), ratio >= target)
}

func within(ratio, target float64) string {
	return verdict(fmt.Sprintf("within %gx", target), ratio <= target)
}

func times(ratio float64) string { return fmt.Sprintf("%.2fx", ratio) }

func millis(d time.Duration) string {
	if d.Abs() >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func megabytes[N int | int64](bytes N) string {
	if bytes >= 10e6 {
		return fmt.Sprintf("%.0f MB", float64(bytes)/1e6)
	}
	return fmt.Sprintf("%.2f MB", float64(bytes)/1e6)
}

// versus shows a peer's time, ours, and how many times as fast we are.
func versus(peer, ours time.Duration) string {
	return fmt.Sprintf("%s / %s = %s", millis(peer), millis(ours), times(ratio(peer, ours)))
}

func ratio[N ~int | ~int64](a, b N) float64 { return float64(a) / float64(b) }

func geometricMean(ratios []float64) float64 {
	sum := 0.0
	for _, r := range ratios {
		sum += math.Log(r)
	}
	return math.Exp(sum / float64(len(ratios)))
}

func median[T any, N ~int64](samples []T, field func(T) N) N {
	values := make([]N, len(samples))
	for i, sample := range samples {
		values[i] = field(sample)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
