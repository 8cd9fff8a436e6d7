package demo

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"
)

// The tasks of the plan in which a person steps in, and what that person says.
const (
	StrayingTask  = "1"
	Steer         = "No tokenizer. Just use wc."
	AskingTask    = "3"
	Answer        = "last"
	RegrettedTask = "4"
)

// strayFor is how long the straying task waits to be stopped.
const strayFor = time.Minute

// scene is one turn of the agent. It plays if the prompt holds its cue.
type scene struct {
	task, cue string
	steps     []step
}

type step func(context.Context, *agent) error

// script is searched in order. The agent knows of a steer, an answer or a failed gate only from its prompt.
var script = []scene{
	{StrayingTask, "use wc", []step{
		say("You are right: wc counts words already."),
		bash("rm -f lib/tokenizer.sh"),
		write("lib/words.sh", "wc -w | tr -d ' '\n"),
	}},
	{StrayingTask, "", []step{
		say("To count words properly, I will first build a tokenizer."),
		write("lib/tokenizer.sh", "tr -s '[:space:]' '\\n'\n"),
		write("lib/words.sh", `bash "$(dirname "$0")/tokenizer.sh" | grep -c .`+"\n"),
		say("Next it needs hyphens, quotes, Unicode and a plug-in system. Let me think about that for a minute."),
		func(ctx context.Context, _ *agent) error { return Pause(ctx, strayFor) },
	}},

	{"2", `printed "3"`, []step{
		say("The gate shows that I counted the blank line."),
		write("lib/lines.sh", "awk 'NF { n++ } END { print n + 0 }'\n"),
		bash("bash lib/lines.sh <test/poem.txt"),
	}},
	{"2", "", []step{say("awk counts lines by itself."), write("lib/lines.sh", "awk 'END { print NR }'\n")}},

	{AskingTask, "Answer: The last", longest("Then a later word wins a tie.", ">=")},
	{AskingTask, "Answer: ", longest("I will let the first word win a tie.", ">")},
	{AskingTask, "", []step{
		say("The plan does not say what happens in a tie."),
		ask("Which of two equally long words wins?", object{"id": "first", "label": "The first"}, object{"id": Answer, "label": "The last"}),
	}},

	{RegrettedTask, "", []step{
		say("This calls for superlatives."),
		edit("README.md", "# tally\n", "# tally\n\n**THE REVOLUTIONARY, BLAZINGLY FAST WORD COUNTER!!!**\n"),
	}},

	{"5", "", []step{
		say("The three parts have landed, so I only need to call them."),
		write("tally.sh", `text=$(cat)
for fact in words lines longest; do
  echo "$fact $(bash "$(dirname "$0")/lib/$fact.sh" <<<"$text")"
done
`),
		edit("README.md", "builds it.\n", "builds it.\n\nUsage: `bash tally.sh <FILE`\n"),
	}},
}

func longest(reasoning, comparison string) []step {
	return []step{
		say(reasoning),
		write("lib/longest.sh", "awk '{ for (i = 1; i <= NF; i++) if (length($i) "+comparison+" length(best)) best = $i } END { print best }'\n"),
		bash("bash lib/longest.sh <test/poem.txt"),
	}
}

// work acts out a turn of one of the plan's tasks.
func (a *agent) work(ctx context.Context, prompt string) error {
	for _, scene := range script {
		if scene.task != a.env("TURNLOG_TASK") || !strings.Contains(prompt, scene.cue) {
			continue
		}
		for _, step := range scene.steps {
			if err := step(ctx, a); err != nil {
				return err
			}
		}
		return nil
	}
	return errors.New("the scripted agent knows only the demo's plan")
}

func say(text string) step {
	return func(ctx context.Context, a *agent) error { return a.say(ctx, text) }
}

func bash(command string) step {
	return func(ctx context.Context, a *agent) error { return a.bash(ctx, command) }
}

func write(path, content string) step {
	return func(ctx context.Context, a *agent) error { return a.write(ctx, path, content) }
}

func edit(path, before, after string) step {
	return func(ctx context.Context, a *agent) error {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return a.write(ctx, path, strings.Replace(string(content), before, after, 1))
	}
}

func ask(prompt string, options ...object) step {
	return func(ctx context.Context, a *agent) error {
		_, err := a.callTurnlog(ctx, "ask_user_questions", object{"questions": []object{{"prompt": prompt, "options": options}}})
		return err
	}
}
