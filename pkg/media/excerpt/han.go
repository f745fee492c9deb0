package excerpt

import "sync"

const firstHan, lastHan = 0x4E00, 0x9FFF

// commonHan lists the characters that are one token to cl100k, o200k and Claude 2
// alike. Any other may be three, one for each of its bytes.
const commonHan = "" +
	"一万三上下不与专业东两个中串为主么义之也书了事二于五些交产京人今从他付代以们件价任份企优会传但位体何余作你使例供保信修值" +
	"停像元先入全公共关其具内册再写出击分列则初利别到制前力功加务动動包化北区十华单南即历原去县参及反发取变口只可台右号司合同" +
	"名后向否含启告员周命和品哈商器四回因国图土在地场址型城基報場填增处备复外多大天失头好如始子字存学安完定实客家容密对导将小" +
	"少尔就局展山州工左已市布常平年并广序库应店度建开异式引张当录形影径待後得微心必志态思性总息您情意感成我或户所手打找技投报" +
	"拉持指按换据排接推提播支收改放政效数整文料断新方族无日时明易星是時景更最月有服期未本机权束条来板构析果查标样核格案检模次" +
	"止正此步段每比民水求江没治法注活流海消清游源点然片版物特率环现理生用由电画界登的监目直相省看真知码确示社票种科秒称移程空" +
	"立站章端符第等签简算管箱类系素索约级线组经结给络统编网置老考者而联能自至色节英藏行表装西要见规视角解言計计认议记论设证评" +
	"试话询该详语误说请读调象责败账购费资起超路身车转软载辑输达过运近还这进连述退送选通速造道邮部都配释里重量金钮链销错键长開" +
	"間関门闭问间队阳陆限院除集需非面音页项预频题额首验高黑"

var isCommonHan = sync.OnceValue(func() *[lastHan - firstHan + 1]bool {
	var common [lastHan - firstHan + 1]bool
	for _, r := range commonHan {
		common[r-firstHan] = true
	}
	return &common
})

func hanCost(r rune) int {
	if isCommonHan()[r-firstHan] {
		return 130
	}
	return 3 * token
}
