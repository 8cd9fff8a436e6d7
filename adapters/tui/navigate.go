package tui

import (
	"github.com/turnlog/turnlog/adapters/tui/feed"
)

const (
	runTab = iota
	graphTab
	eventsTab
	plansTab
)

var tabNames = [...]string{runTab: "Run", graphTab: "DAG", eventsTab: "Events", plansTab: "Plans"}

// attach shows a run afresh or, without one, the launcher.
func (a *app) attach(run string) {
	a.attachment = attachment{runID: run, feed: &feed.Feed{}}
	a.tabs[runTab], a.tabs[graphTab], a.tabs[eventsTab] = &overview{strip: true}, &graph{zoom: unzoomed}, &events{follow: true}
	if run == "" {
		a.tabs[runTab] = &shelf{launcher: true}
	}
	if a.tabs[plansTab] == nil {
		a.tabs[plansTab] = &shelf{}
	}
	a.show(runTab)
}

func (a *app) show(tab int) { a.tab, a.stack = (tab+len(a.tabs))%len(a.tabs), nil }

func (a *app) top() screen {
	if len(a.stack) > 0 {
		return a.stack[len(a.stack)-1]
	}
	return a.tabs[a.tab]
}

func (a *app) push(s screen) { a.stack = append(a.stack, s) }

func (a *app) closeOverlay() { a.overlay = nil }

// dismiss closes an overlay whose request has succeeded, unless the user has moved on meanwhile.
func (a *app) dismiss(overlay screen) {
	if a.overlay == overlay {
		a.closeOverlay()
	}
}

// back undoes the last step inward. With none left, it quits.
func (a *app) back() {
	switch {
	case len(a.stack) > 0:
		if text, ok := a.top().(*reader); ok && text.decides != nil && text.decides.isOpen(&a.state) {
			a.overlay = text.decides
		}
		a.stack = a.stack[:len(a.stack)-1]
	case a.asOf > 0:
		a.asOf = 0
	case a.tab != runTab:
		a.show(runTab)
	case a.runID != "":
		a.attach("")
	default:
		a.quit()
	}
}

// choose moves the cursor that the overview, the graph and the card share.
func (a *app) choose(task string) { a.chosen = task }

func (a *app) openCard(task string) {
	a.choose(task)
	a.push(&card{})
}

// clickTask chooses a task, and opens it if it was chosen already.
func clickTask(task string) action {
	return func(a *app) {
		if a.task().ID == task {
			a.openCard(task)
		}
		a.choose(task)
	}
}
