package docsearch

import (
	"bytes"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"gander/backend/platform/text"
)

// maxWords is how many different words a query may have for them to be sought one by one.
const maxWords = 64

// A Query is what to search for. It is safe for concurrent use.
type Query struct {
	// phrase is folded. It is nil for a query that only the expression can find.
	phrase []byte
	// words holds each folded word of the phrase once.
	words [][]byte
	// spellings holds the other ways to write a phrase that is a number, and wordSpellings those of each word.
	spellings     []spelling
	wordSpellings [][]spelling
	// accented is the phrase in lower case, if it has accents. A line that spells it so is the better match.
	accented []byte
	// hasMarkup is set if the phrase has a character that is left out of a document's folded text.
	hasMarkup bool

	// expression is tried on each line, as it is written and else as it would be typed.
	expression *regexp.Regexp
	// required is folded text that every match of the expression holds. It may be empty.
	required []byte
}

// Phrase returns a query for some text, in any letter case and with or without its accents.
func Phrase(phrase string) (*Query, error) {
	typed := text.Fold(phrase)
	if typed == "" {
		typed = phrase
	}
	query, err := Expression(regexp.QuoteMeta(typed))
	if err != nil {
		return nil, err
	}
	folded := foldPhrase(phrase)
	if len(bytes.TrimSpace(folded)) == 0 {
		return query, nil
	}
	query.phrase = folded
	query.hasMarkup = strings.ContainsAny(typed, markupCharacters)
	query.words = wordsOf(typed)
	query.spellings = otherSpellings(folded)
	for _, word := range query.words {
		query.wordSpellings = append(query.wordSpellings, otherSpellings(word))
	}
	if lower := strings.ToLower(strings.TrimSpace(typed)); lower != text.FoldLetters(lower) {
		query.accented = []byte(lower)
	}
	return query, nil
}

// Expression returns a query for a regular expression, which is matched against one line at a time in any letter case.
func Expression(written string) (*Query, error) {
	written = "(?i)" + written
	expression, err := regexp.Compile(written)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(written, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return &Query{expression: expression, required: foldPhrase(requiredWord(tree))}, nil
}

// requiredWord returns the longest run of plain letters and digits that every match of an expression holds.
// Looking for it first spares most files the expression, which is a hundred times slower.
func requiredWord(tree *syntax.Regexp) (longest string) {
	var candidates []string
	if tree.Op == syntax.OpLiteral {
		candidates = strings.FieldsFunc(string(tree.Rune), func(c rune) bool {
			return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c)
		})
	}
	if tree.Op == syntax.OpConcat || tree.Op == syntax.OpCapture || tree.Op == syntax.OpPlus {
		for _, part := range tree.Sub {
			candidates = append(candidates, requiredWord(part))
		}
	}
	for _, candidate := range candidates {
		if len(candidate) > len(longest) {
			longest = candidate
		}
	}
	return longest
}

// wordHyphen matches a hyphen that parts words. One between digits does not, since 2024-03-04 is not 2024-04-03.
var wordHyphen = regexp.MustCompile(`(\D)-|-(\D)`)

// wordsOf returns the folded words of a phrase, without the punctuation around them.
func wordsOf(phrase string) (words [][]byte) {
	isSeparator := func(c rune) bool {
		return unicode.IsSpace(c) || strings.ContainsRune("、。・،"+markupCharacters, c)
	}
	for field := range strings.FieldsFuncSeq(wordHyphen.ReplaceAllString(phrase, "$1 $2"), isSeparator) {
		word := bytes.TrimSpace(foldPhrase(strings.TrimFunc(field, unicode.IsPunct)))
		isRepeated := slices.ContainsFunc(words, func(other []byte) bool { return bytes.Equal(other, word) })
		if len(word) > 0 && !isRepeated {
			words = append(words, word)
		}
		if len(words) > maxWords {
			return nil
		}
	}
	return words
}

// usesExpression reports whether a view has to be searched line by line.
func (q *Query) usesExpression(v *view) bool {
	return q.phrase == nil || q.hasMarkup && v.hasMarkup()
}

// needsSource reports whether the folded text alone is not enough to count and rank the matches.
func (q *Query) needsSource() bool {
	return q.phrase == nil || q.hasMarkup || q.accented != nil || q.spellings != nil
}

// hasAccentsOf reports whether a line spells the phrase with the query's own accents.
func (q *Query) hasAccentsOf(line []byte) bool {
	return bytes.Contains(bytes.ToLower(norm.NFC.Bytes(line)), q.accented)
}

// isInName reports whether a file's name has all the words of the query.
func (q *Query) isInName(name string) bool {
	folded := foldPhrase(name)
	isMissing := func(word []byte) bool { return !bytes.Contains(folded, word) }
	return len(q.words) > 0 && !slices.ContainsFunc(q.words, isMissing)
}
