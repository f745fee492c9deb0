package excerpt

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/tiktoken-go/tokenizer/codec"
)

// realTokens is the larger count of OpenAI's two tokenizers.
func realTokens(t *testing.T, text string) (most int) {
	t.Helper()
	for _, tokenizer := range tokenizers() {
		count, err := tokenizer.Count(text)
		if err != nil {
			t.Fatal(err)
		}
		most = max(most, count)
	}
	return most
}

var tokenizers = sync.OnceValue(func() []*codec.Codec { return []*codec.Codec{codec.NewCl100kBase(), codec.NewO200kBase()} })

func TestTokensErrHighInEveryScriptAndCase(t *testing.T) {
	for language, text := range map[string]string{
		"English":    "The harbour stays open through the winter while the old bridge is being repaired.",
		"German":     "Der Hafen bleibt den ganzen Winter geöffnet, während die alte Brücke instand gesetzt wird.",
		"Dutch":      "Zij krijgen bij hun vrijlating een eerlijke, onpartijdige behandeling, zonder onderscheid naar afkomst.",
		"a table":    strings.Repeat("1\t\t2\t\t3\n", 9),
		"Italian":    "Il porto resterà aperto per tutto l'inverno, mentre si ripara il vecchio ponte.",
		"Polish":     "Port pozostanie otwarty przez całą zimę, dopóki stary most nie zostanie naprawiony.",
		"Swahili":    "Bandari itabaki wazi wakati wote wa baridi huku daraja la zamani likirekebishwa.",
		"Vietnamese": "Bến cảng sẽ mở cửa suốt mùa đông trong khi cây cầu cũ được sửa chữa.",
		"Russian":    "Гавань останется открытой всю зиму, пока ремонтируют старый мост.",
		"Ukrainian":  "Гавань залишиться відкритою всю зиму, поки ремонтують старий міст.",
		"Kazakh":     "Ескі көпір жөнделіп жатқанда, айлақ қыс бойы ашық болады.",
		"Greek":      "Το λιμάνι θα μείνει ανοιχτό όλο τον χειμώνα, όσο επισκευάζεται η παλιά γέφυρα.",
		"Armenian":   "Նավահանգիստը բաց կմնա ամբողջ ձմեռ, մինչ հին կամուրջը վերանորոգվում է։",
		"Georgian":   "ნავსადგური მთელი ზამთარი ღია იქნება, სანამ ძველ ხიდს შეაკეთებენ.",
		"Hebrew":     "הנמל יישאר פתוח כל החורף, בזמן שמתקנים את הגשר הישן.",
		"Urdu":       "پرانے پل کی مرمت کے دوران بندرگاہ پوری سردی کھلی رہے گی۔",
		"Amharic":    "አሮጌው ድልድይ እስኪጠገን ድረስ ወደቡ ክረምቱን በሙሉ ክፍት ሆኖ ይቆያል።",
		"Bengali":    "পুরনো সেতু মেরামতের সময় বন্দর সারা শীত খোলা থাকবে।",
		"Punjabi":    "ਪੁਰਾਣੇ ਪੁਲ ਦੀ ਮੁਰੰਮਤ ਦੌਰਾਨ ਬੰਦਰਗਾਹ ਖੁੱਲ੍ਹੀ ਰਹੇਗੀ।",
		"Tamil":      "பழைய பாலம் சரிசெய்யப்படும் வரை துறைமுகம் திறந்திருக்கும்.",
		"Thai":       "ท่าเรือจะเปิดตลอดฤดูหนาวระหว่างที่ซ่อมสะพานเก่า",
	} {
		for _, text := range []string{text, strings.ToUpper(text)} {
			got, _ := Measure(text)
			if count := realTokens(t, text); got < count || 2*got > 5*count {
				t.Errorf("%s: estimated %d tokens in %q, and there are %d", language, got, text, count)
			}
		}
	}
}

func TestTokensErrHighInRareScripts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name := range strings.FieldsSeq("Adlam Canadian_Aboriginal Cherokee Ethiopic Gujarati Khmer Lao Mongolian Myanmar Nko Oriya Sinhala Syriac Thaana Tibetan Tifinagh Yi") {
		var letters []rune
		for r := range rune(0x20000) {
			if unicode.Is(unicode.Scripts[name], r) {
				letters = append(letters, r)
			}
		}
		text := make([]rune, 300)
		for i := range text {
			if text[i] = letters[random.IntN(len(letters))]; i%6 == 5 {
				text[i] = ' '
			}
		}
		got, _ := Measure(string(text) + ".")
		if count := realTokens(t, string(text)+"."); got < count {
			t.Errorf("%s: estimated %d tokens, and there are %d", name, got, count)
		}
	}
}

// Each count is the largest from cl100k, o200k, and the tokenizers of Claude 2,
// Qwen 3 and Gemma 3. The estimate was not fitted to these texts.
func TestTokensErrHighButNotFar(t *testing.T) {
	for _, c := range []struct {
		name, text string
		count      int
	}{
		{"English", "The committee met on Thursday to discuss the proposal, and agreed that the harbour should stay open through the winter while the old bridge is being repaired.", 29},
		{"Finnish", "Toimikunta kokoontui torstaina keskustelemaan ehdotuksesta ja päätti, että satama pidetään auki koko talven.", 45},
		{"Russian", "Комитет собрался в четверг и решил, что гавань останется открытой всю зиму.", 39},
		{"Arabic", "اجتمعت اللجنة يوم الخميس وقررت أن يبقى الميناء مفتوحا طوال الشتاء.", 57},
		{"Hindi", "समिति ने गुरुवार को तय किया कि बंदरगाह पूरी सर्दी खुला रहेगा।", 69},
		{"Chinese", "委員會於星期四開會討論該提案，並同意在舊橋維修期間港口整個冬季繼續開放。", 58},
		{"rare Han", "魑魅魍魎饕餮貔貅麒麟鸞鳳鼯鼬鱸鰻蠑螈", 52},
		{"Japanese", "委員会は木曜日に提案を検討し、冬の間も港を開けておくことに合意した。", 41},
		{"Korean", "위원회는 목요일에 제안을 논의하고 겨울 내내 항구를 열어 두기로 합의했다.", 46},
		{"code", "for i := range rows {\n\tif err := w.Write(rows[i][:n]); err != nil {\n\t\treturn fmt.Errorf(\"row %d: %w\", i, err)\n\t}\n}\n", 50},
		{"CSV", "2024-03-01,17.25,9041,0.0038\n2024-03-02,118.5,77,1.2e-7\n2024-03-03,-4.75,650312,0.91\n", 84},
		{"base64", "PifmV+KAcQ61wiz8YmUsH05hC+QNzcxxEadCz+B99PrJWehdZcMlndWUM3aNnrYhfGH4YT6rMBy3+s3svtSRJ271pTvU/RGPruZaFWh/KKoPW/ZcReBYkafg", 86},
		{"emoji", "🎉🧑\u200d🚀🦊🇫🇮❤️🥐🛶🪴😅👍🏽", 40},
	} {
		if got, _ := Measure(c.text); got < c.count || float64(got) > 1.7*float64(c.count) {
			t.Errorf("%s: estimated %d tokens, and there are %d", c.name, got, c.count)
		}
	}
}
