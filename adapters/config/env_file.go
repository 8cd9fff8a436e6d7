package config

import (
	"maps"
	"regexp"
	"strings"

	"github.com/joho/godotenv"

	"github.com/turnlog/turnlog/domain/savedtext"
)

// dollar stands for $ while godotenv reads, since that fills references in without any bound.
const dollar = "\U000F0024"

// Pairs returns the NAME=value pairs of a file such as .env. Programs disagree on whether $NAME in a
// value refers to another, so such a value comes both ways. A line that is no pair hides none after it.
func Pairs(content []byte) (pairs []string) {
	text := strings.ReplaceAll(savedtext.Decode(string(content)), "$", dollar)
	values := map[string]string{}
	read := func(text string) bool {
		found, err := godotenv.Unmarshal(text)
		for name, value := range found {
			found[name] = strings.ReplaceAll(value, dollar, "$")
			pairs = append(pairs, name+"="+found[name])
		}
		maps.Copy(values, found)
		return err == nil
	}
	if !read(text) {
		for line := range strings.Lines(text) {
			read(line)
		}
	}
	return append(pairs, filledIn(values)...)
}

var reference = regexp.MustCompile(`\$\{\w+\}|\$\w+`)

// filledIn returns the pairs whose values refer to others, with those put in, up to maxSize in all.
func filledIn(values map[string]string) (pairs []string) {
	room := maxSize
	var valueOf func(name string) string
	within := map[string]bool{}
	valueOf = func(name string) string {
		if room -= 1 + len(values[name]); room < 0 || within[name] {
			return ""
		}
		within[name] = true
		defer delete(within, name)
		return reference.ReplaceAllStringFunc(values[name], func(other string) string { return valueOf(strings.Trim(other, "${}")) })
	}
	for name, value := range values {
		if strings.Contains(value, "$") {
			// A $ that refers to nothing is text, and what stands around it alone is no secret.
			if filled := valueOf(name); filled != reference.ReplaceAllString(value, "") {
				pairs = append(pairs, name+"="+filled)
			}
		}
	}
	return pairs
}
