package excerpt

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/attache/attache/pkg/media"
	"github.com/attache/attache/pkg/media/excerpt/rank"
)

// Each query shares only parts of words with its sentence. They are model-written.
func TestSearchInAnyScript(t *testing.T) {
	cases := []struct{ query, sentence, other string }{
		{"repairing lighthouses", "The light-\nhouse was repaired in May.", "The harbour was dredged in June."},
		{"Versicherung", "Die Haftpflichtversicherungen enden im Mai.", "Die Verhandlungen enden im Juni."},
		{"ремонт маяков", "Маяк отремонтировали в мае.", "Гавань углубили в июне."},
		{"kirjasto", "Kirjastossamme on uusi lukusali.", "Satamassamme on uusi laituri."},
		{"kutuphane", "Kütüphanelerimizden kitap aldık.", "Limanlarımızdan balık aldık."},
		{"مكتبة", "وبالمَكْتَبَةِ قاعة جديدة.", "وبالميناء رصيف جديد."},
		{"ספרייה", "ובספרייה יש אולם חדש.", "ובנמל יש רציף חדש."},
		{"किताबें", "मैंने किताबों को मेज़ पर रखा।", "मैंने मछलियों को नाव पर रखा।"},
		{"ห้องสมุดเปิดกี่โมง", "วันนี้ห้อง\nสมุดเปิดตอนเช้า", "วันนี้ท่าเรือเปิดตอนเย็น"},
		{"図書館はいつ開きますか", "市立図書館は九時に開きます。", "港の事務所は十時に開きます。"},
		{"灯塔", "那座灯塔在五月修好了。", "那个港口的灯在六月换了。"},
		{"도서관은", "도서관에서 책을 읽었다.", "항구에서 배를 보았다."},
		{"INV-48213", "Paid: inv 48213.", "Paid: INV-48214, 148213."},
	}
	var text string
	for i, c := range cases {
		text += media.PageHeading(2*i+1) + "\n" + c.other + "\n" + media.PageHeading(2*i+2) + "\n" + c.sentence + "\n"
	}
	for i, c := range cases {
		ranking, _ := Search([]byte(text), true, media.Rendition{Search: c.query})
		if len(ranking.Hits) == 0 || ranking.Hits[0].Page != 2*i+2 || ranking.Hits[0].Snippets[0].Text != c.sentence {
			t.Errorf("%s finds %+v", c.query, ranking.Hits)
		}
	}
	if ranking, _ := Search([]byte(text), true, media.Rendition{Search: "neighbour?"}); len(ranking.Hits) > 0 {
		t.Errorf("stray letters find %+v", ranking.Hits)
	}
}

func TestAQuestionsSubjectOutranksItsFrame(t *testing.T) {
	text := strings.Repeat("--- Page 1 ---\nThe winch is oiled weekly.\n", 2) + "--- Page 2 ---\nHow time flies, what fun.\n" +
		strings.Repeat("--- Page 3 ---\nRopes dry on deck.\n", 5)
	ranking, _ := Search([]byte(text), true, media.Rendition{Search: "What winch, and how?"})
	if len(ranking.Hits) != 2 || ranking.Hits[0].Page != 1 {
		t.Errorf("the hits are %+v", ranking.Hits)
	}
}

func TestAHitInALongLineNamesItsColumn(t *testing.T) {
	text := "[\n" + strings.Repeat(`{"café":1},`, 5000) + `{"walrus":2},` + strings.Repeat(`{"café":1},`, 5000)
	ranking, _ := Search([]byte(text), false, media.Rendition{Search: "walrus"})
	for _, s := range ranking.Hits[0].Snippets {
		_, read := cut(t, text, "", media.Rendition{Lines: s.Lines, Column: s.Column})
		if !strings.Contains(s.Text, "walrus") || !strings.HasPrefix(read, strings.Trim(s.Text, "…")) {
			t.Errorf("the snippet %+v is not at its place", s)
		}
	}
}

func TestFilesAreRankedAsIfTheyWereOne(t *testing.T) {
	// By itself, the first file makes "otter" seem common and "river" rare.
	texts := []string{
		"--- Page 1 ---\nan otter\n--- Page 2 ---\nthe otter swims off\n--- Page 3 ---\none river\n",
		strings.Repeat("--- Page 1 ---\nwe saw a river\n", 9) + "--- Page 2 ---\notter by the river\n",
	}
	r := media.Rendition{Search: "otter river"}
	var apart []*media.Ranking
	var collection []byte
	for i, text := range texts {
		ranking, _ := Search([]byte(text), true, r)
		apart, collection = append(apart, &ranking), Collect(collection, fmt.Sprint(i), media.Facts{Pages: 3}, []byte(text))
	}
	r.Of.MIME = media.CollectionMIME
	together, _ := Search(collection, false, r)
	merged := rank.Merge(apart)
	if len(merged) != 5 || apart[0].Hits[0].Page != 3 {
		t.Fatalf("apart, the hits are %+v", apart)
	}
	for i, hit := range merged {
		if want := together.Hits[i]; fmt.Sprint(hit.From) != want.Member || hit.Page != want.Page {
			t.Errorf("hit %d is %+v, want %+v", i, hit.Hit, want)
		}
	}
}

func checkSearch(t *testing.T, text []byte, r media.Rendition) (hits int) {
	ranking, err := Search(text, true, r)
	if err != nil {
		t.Fatal(err)
	}
	for _, hit := range ranking.Hits {
		for _, s := range hit.Snippets {
			if tokens, _ := Measure(s.Text); tokens > snippetTokens[0]+30 || !utf8.ValidString(s.Text) || closingTag.MatchString(s.Text) ||
				s.Lines.First < 1 || s.Lines.Last > countLines(withLineFeeds(text)) {
				t.Fatalf("%+v of %q gave %+v", r, text, s)
			}
		}
	}
	return len(ranking.Hits)
}

func TestSnippetsKeepTheirPromises(t *testing.T) {
	random, hits := rand.New(rand.NewPCG(3, 4)), 0
	pieces := []string{"\n", "\r\n", " ", ". ", "word", "語", "😀", "<", "/file", "</file>", "\"", ",", "\n--- Page 2 ---\n", "\n| a <\n| --- |\n| "}
	for range 500 {
		var text []byte
		for range random.IntN(40) {
			text = append(text, strings.Repeat(pieces[random.IntN(len(pieces))], 1+random.IntN(9)/8*random.IntN(900))...)
		}
		hits += checkSearch(t, text, media.Rendition{Search: "word 語 file", Of: media.Source{MIME: []string{"", "text/csv"}[random.IntN(2)]}})
	}
	if hits < 500 {
		t.Errorf("only %d hits were checked", hits)
	}
}

// BenchmarkSearch has texts of the size of a book of 600 pages, and of ten.
func BenchmarkSearch(b *testing.B) {
	const paragraph = "The keeper of light %d wrote that the boats came home before the\nstorm, and that the lamp had burned all night without a fault.\n\n"
	for _, size := range []int{1_770_000, 17_700_000} {
		var text bytes.Buffer
		for n := 0; text.Len() < size; n++ {
			fmt.Fprintf(&text, paragraph, n)
		}
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				_, _ = Search(text.Bytes(), false, media.Rendition{Search: "When did the boat come home to light 4711?"})
			}
		})
	}
}
