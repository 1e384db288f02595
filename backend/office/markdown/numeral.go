package markdown

import (
	"fmt"
	"strconv"
	"strings"
)

// zeros gives the digit 0 of each format that is decimal in another script.
var zeros = map[string]rune{
	"decimalFullWidth": '０', "decimalFullWidth2": '０', "hindiNumbers": '०', "thaiNumbers": '๐',
}

// alphabets gives the signs of each format that goes through a row of them. After the last, the signs are doubled.
var alphabets = map[string]string{
	"lowerLetter":          "abcdefghijklmnopqrstuvwxyz",
	"upperLetter":          "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	"russianLower":         "абвгдежзиклмнопрстуфхцчшщыэюя",
	"russianUpper":         "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
	"α, β, γ, ...":         "αβγδεζηθικλμνξοπρστυφχψω",
	"Α, Β, Γ, ...":         "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
	"arabicAlpha":          "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
	"arabicAbjad":          "أبجدهوزحطيكلمنسعفصقرشتثخذضظغ",
	"hebrew2":              "אבגדהוזחטיכלמנסעפצקרשת",
	"hindiVowels":          "कखगघङचछजझञटठडढणतथदधनऩपफबभमयरऱलळऴवशषसह",
	"hindiConsonants":      "अआइईउऊऋऌऍऎएऐऑऒओऔ",
	"thaiLetters":          "กขคงจฉชซฌญฎฏฐฑฒณดตถทธนบปผฝพฟภมยรลวศษสหฬอฮ",
	"aiueo":                "ｱｲｳｴｵｶｷｸｹｺｻｼｽｾｿﾀﾁﾂﾃﾄﾅﾆﾇﾈﾉﾊﾋﾌﾍﾎﾏﾐﾑﾒﾓﾔﾕﾖﾗﾘﾙﾚﾛﾜｦﾝ",
	"aiueoFullWidth":       "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
	"iroha":                "ｲﾛﾊﾆﾎﾍﾄﾁﾘﾇﾙｦﾜｶﾖﾀﾚｿﾂﾈﾅﾗﾑｳヰﾉｵｸﾔﾏｹﾌｺｴﾃｱｻｷﾕﾒﾐｼヱﾋﾓｾｽﾝ",
	"irohaFullWidth":       "イロハニホヘトチリヌルヲワカヨタレソツネナラムウヰノオクヤマケフコエテアサキユメミシヱヒモセスン",
	"ganada":               "가나다라마바사아자차카타파하",
	"chosung":              "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ",
	"ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
	"ideographZodiac":      "子丑寅卯辰巳午未申酉戌亥",
	"chicago":              "*†‡§",
}

// enclosed gives the sign for 1 of each format that has a sign for each number, and how many there are.
var enclosed = map[string]struct {
	one   rune
	count int
}{
	"decimalEnclosedCircle": {'①', 20}, "decimalEnclosedCircleChinese": {'①', 10}, "decimalEnclosedParen": {'⑴', 20},
	"decimalEnclosedFullstop": {'⒈', 20}, "ideographEnclosedCircle": {'㈠', 10},
}

// countings gives, for each format that counts as Chinese does, the digits 0 to 9 and the signs for 10, 100 and 1000.
var countings = map[string]string{
	"chineseCounting":           "〇一二三四五六七八九十百千",
	"chineseCountingThousand":   "零一二三四五六七八九十百千",
	"taiwaneseCounting":         "〇一二三四五六七八九十百千",
	"taiwaneseCountingThousand": "零一二三四五六七八九十百千",
	"japaneseCounting":          "〇一二三四五六七八九十百千",
	"koreanCounting":            "영일이삼사오육칠팔구십백천",
	"chineseLegalSimplified":    "零壹贰叁肆伍陆柒捌玖拾佰仟",
	"ideographLegalTraditional": "零壹貳參肆伍陸柒捌玖拾佰仟",
	"japaneseLegal":             "〇壱弐参四伍六七八九拾百阡",
}

// Numeral writes the number of an item in a list, in a format as Word names it, such as "lowerRoman".
// A format that is not known, and a number that it cannot write, give plain digits.
func Numeral(number int, format string) string {
	const largest = 3999
	digits := strconv.Itoa(number)
	if format == "none" {
		return ""
	}
	if zero, ok := zeros[format]; ok && number >= 0 {
		return strings.Map(func(digit rune) rune { return digit - '0' + zero }, digits)
	}
	if number < 1 || number > largest {
		return digits
	}
	if signs := []rune(alphabets[format]); len(signs) > 0 {
		return strings.Repeat(string(signs[(number-1)%len(signs)]), (number-1)/len(signs)+1)
	}
	if signs := enclosed[format]; number <= signs.count {
		return string(signs.one + rune(number-1))
	}
	if countings[format] != "" {
		return counting(number, format)
	}
	switch format {
	case "decimalZero":
		return fmt.Sprintf("%02d", number)
	case "001, 002, 003, ...":
		return fmt.Sprintf("%03d", number)
	case "0001, 0002, 0003, ...":
		return fmt.Sprintf("%04d", number)
	case "hex":
		return fmt.Sprintf("%X", number)
	case "numberInDash":
		return "- " + digits + " -"
	case "lowerRoman":
		return roman(number)
	case "upperRoman":
		return strings.ToUpper(roman(number))
	case "hebrew1":
		return hebrew(number)
	case "ideographDigital", "taiwaneseDigital", "japaneseDigitalTenThousand", "koreanDigital2":
		return spellDigits(digits, countings["japaneseCounting"])
	case "koreanDigital":
		return spellDigits(digits, countings["koreanCounting"])
	case "ordinal":
		return digits + ordinalEnding(number)
	case "cardinalText", "ordinalText":
		return englishWord(number, format == "ordinalText")
	}
	return digits
}

func spellDigits(digits, signs string) string {
	return strings.Map(func(digit rune) rune { return []rune(signs)[digit-'0'] }, digits)
}

// additive writes a number as a sum of signs, whose worths descend.
func additive(number int, signs []string, worths []int) string {
	var out strings.Builder
	for i, worth := range worths {
		out.WriteString(strings.Repeat(signs[i], number/worth))
		number %= worth
	}
	return out.String()
}

func roman(number int) string {
	worths := []int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1}
	return additive(number, strings.Fields("m cm d cd c xc l xl x ix v iv i"), worths)
}

func hebrew(number int) string {
	worths := []int{400, 300, 200, 100, 90, 80, 70, 60, 50, 40, 30, 20, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1}
	written := additive(number, strings.Split("תשרקצפעסנמלכיטחזוהדגבא", ""), worths)
	// By custom, 15 and 16 are written as 9+6 and 9+7.
	return strings.NewReplacer("יה", "טו", "יו", "טז").Replace(written)
}

// counting writes a number such as 21 as "two ten one". Chinese names a gap with a zero, and keeps the "one" of
// "one hundred". Japanese and Korean do neither.
func counting(number int, format string) string {
	signs := []rune(countings[format])
	isChinese := !strings.HasPrefix(format, "japanese") && !strings.HasPrefix(format, "korean")
	digits := strconv.Itoa(number)
	var out []rune
	for i, digit := range digits {
		place := len(digits) - 1 - i
		if digit == '0' {
			if isChinese && place > 0 && digits[i+1] != '0' {
				out = append(out, signs[0])
			}
			continue
		}
		saysOne := place == 0 || strings.Contains(format, "Legal") || isChinese && number >= 100
		if digit != '1' || saysOne {
			out = append(out, signs[digit-'0'])
		}
		if place > 0 {
			out = append(out, signs[9+place])
		}
	}
	return string(out)
}

func ordinalEnding(number int) string {
	if last := number % 10; 1 <= last && last <= 3 && number/10%10 != 1 {
		return []string{"st", "nd", "rd"}[last-1]
	}
	return "th"
}

var (
	smallNumbers = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
		fifteen sixteen seventeen eighteen nineteen`)
	tens              = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	irregularOrdinals = map[string]string{
		"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth",
		"twelve": "twelfth",
	}
)

// ordinalWord turns the last word of a number into an ordinal.
func ordinalWord(number string) string {
	start := strings.LastIndexByte(number, '-') + 1
	if irregular, ok := irregularOrdinals[number[start:]]; ok {
		return number[:start] + irregular
	}
	if stem, ok := strings.CutSuffix(number, "y"); ok {
		return stem + "ieth"
	}
	return number + "th"
}

// englishWord spells a number below 100, as in "Article Twenty-one".
func englishWord(number int, isOrdinal bool) string {
	var word string
	switch {
	case number >= 100:
		return strconv.Itoa(number)
	case number < 20:
		word = smallNumbers[number]
	case number%10 == 0:
		word = tens[number/10-2]
	default:
		word = tens[number/10-2] + "-" + smallNumbers[number%10]
	}
	if isOrdinal {
		word = ordinalWord(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}
